// Why a file cannot be read. None of these quotes the file: it could hold a token.

import { LIMITS } from "../model/limits.ts";
import { Failure } from "../model/problem.ts";

/** The text breaks its language's grammar. */
export function syntaxFailure(where: string, language: "JSON" | "TOML", cause: string): Failure {
  return new Failure({
    code: `invalid-${language.toLowerCase()}`,
    where,
    message: `This is not valid ${language}: ${cause}`,
    remedy: "Correct the file at that place, then try again.",
  });
}

/** The text nests deeper than agb accepts. */
export function nestingFailure(where: string): Failure {
  return new Failure({
    code: "too-deep",
    where,
    message: `Values are nested deeper than the limit of ${LIMITS.nesting} levels`,
    remedy: "Flatten or remove the nested value, then try again.",
  });
}

/** Plain JSON holds something that only JSONC allows. */
export function strictFailure(where: string, extra: string): Failure {
  return new Failure({
    code: "not-strict-json",
    where,
    message: `This file must be plain JSON: the agent itself cannot read a ${extra} in it`,
    remedy: `Remove the ${extra}, then try again.`,
  });
}

/** One object sets a key twice. */
export function duplicateFailure(where: string, firstLine: number, secondLine: number): Failure {
  return new Failure({
    code: "duplicate-key",
    where,
    message: `The same key is set twice, on line ${firstLine} and line ${secondLine}`,
    remedy: "Remove or rename one of the two, then try again.",
  });
}

/** "line:column" of an offset, both counted from 1. */
export function lineAndColumn(text: string, offset: number): string {
  let line = 1;
  let lineStart = 0;
  for (let at = text.indexOf("\n"); at >= 0 && at < offset; at = text.indexOf("\n", at + 1)) {
    line++;
    lineStart = at + 1;
  }
  return `${line}:${offset - lineStart + 1}`;
}
