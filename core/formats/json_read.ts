import { printParseErrorCode, visit } from "jsonc-parser";
import { isObject, type Json, type JsonObject } from "../model/json.ts";
import { LIMITS } from "../model/limits.ts";
import { Failure } from "../model/problem.ts";
import { lineAndColumn, nestingFailure, syntaxFailure } from "./failures.ts";
import { scanBrackets, skipTrivia } from "./scan.ts";

/** `strict` refuses comments and trailing commas; `uniqueKeys` refuses a key that an object already has. */
export interface JsonRules {
  strict?: boolean;
  uniqueKeys?: boolean;
}

const CAUSES: Record<string, string> = {
  InvalidSymbol: "there is a stray character, or text without double quotes",
  InvalidNumberFormat: "a number is malformed",
  PropertyNameExpected: "a key in double quotes is missing",
  ValueExpected: "a value is missing",
  ColonExpected: "a colon is missing",
  CommaExpected: "a comma is missing",
  CloseBraceExpected: "a closing } is missing",
  CloseBracketExpected: "a closing ] is missing",
  EndOfFileExpected: "there is more text after the end",
  UnexpectedEndOfComment: "a comment is never closed",
  UnexpectedEndOfString: "a string is never closed",
  UnexpectedEndOfNumber: "a number is cut short",
  InvalidUnicode: "a \\u escape needs four hexadecimal digits",
  InvalidEscapeCharacter: "a string holds an unknown escape (write a backslash as \\\\)",
  InvalidCharacter: "a string holds a tab or another control character",
};

/** Parses JSON or JSONC that has no byte order mark. */
export function readJson(text: string, file: string, rules: JsonRules): JsonObject {
  const start = skipTrivia(text, 0);
  const { end, tooDeep } = scanBrackets(text, start, LIMITS.nesting);
  if (tooDeep) throw nestingFailure(`${file}:${lineAndColumn(text, end)}`);
  let root = parseNatively(text, rules);
  if (root === undefined) root = parseWithPlaces(text, file, rules);
  if (isObject(root)) return root;
  throw new Failure({
    code: "not-an-object",
    where: `${file}:${lineAndColumn(text, start)}`,
    message: "The file must hold one JSON object",
    remedy: "Put its settings between { and }, then try again.",
  });
}

/** The quick way. Gives `undefined` for any text that needs a closer look. */
function parseNatively(text: string, { uniqueKeys }: JsonRules): Json | undefined {
  let root: Json;
  try {
    root = JSON.parse(text);
  } catch {
    return undefined;
  }
  // The pattern finds every key, and perhaps more, so equal counts prove that no key was dropped.
  return uniqueKeys && countKeys(root) !== (text.match(/"\s*:/g)?.length ?? 0) ? undefined : root;
}

function countKeys(value: Json): number {
  if (typeof value !== "object" || value === null) return 0;
  const children = Object.values(value);
  let count = Array.isArray(value) ? 0 : children.length;
  for (const child of children) count += countKeys(child);
  return count;
}

function parseWithPlaces(text: string, file: string, { strict, uniqueKeys }: JsonRules): Json {
  const place = (offset: number): string => `${file}:${lineAndColumn(text, offset)}`;
  const roots: Json[] = [];
  const open: { value: Json[] | JsonObject; keyLines?: Map<string, number> }[] = [{ value: roots }];
  let key = "";
  let comma = 0;

  const add = (value: Json): void => {
    const parent = open[open.length - 1].value;
    if (Array.isArray(parent)) parent.push(value);
    else if (key !== "__proto__") parent[key] = value;
    else Object.defineProperty(parent, key, { value, enumerable: true, writable: true, configurable: true });
  };
  const begin = (value: Json[] | JsonObject): void => {
    add(value);
    open.push({ value });
  };
  const end = (offset: number): void => {
    if (strict && comma && skipTrivia(text, comma + 1) === offset) throw strictFailure(place(comma), "trailing comma");
    comma = 0;
    open.pop();
  };

  visit(text, {
    onObjectBegin: () => begin({}),
    onArrayBegin: () => begin([]),
    onObjectEnd: end,
    onArrayEnd: end,
    onLiteralValue: add,
    onObjectProperty(name, offset, _length, line) {
      key = name;
      if (!uniqueKeys) return;
      const keyLines = open[open.length - 1].keyLines ??= new Map();
      if (keyLines.has(name)) throw duplicateFailure(place(offset), keyLines.get(name), line + 1);
      keyLines.set(name, line + 1);
    },
    onSeparator(char, offset) {
      if (char === ",") comma = offset;
    },
    onComment(offset) {
      if (strict) throw strictFailure(place(offset), "comment");
    },
    onError(code, offset) {
      throw syntaxFailure(place(offset), "JSON", CAUSES[printParseErrorCode(code)]);
    },
  }, { allowTrailingComma: true, allowEmptyContent: true });
  return roots.length > 0 ? roots[0] : {};
}

function strictFailure(where: string, extra: string): Failure {
  return new Failure({
    code: "not-strict-json",
    where,
    message: `This file must be plain JSON: the agent itself cannot read a ${extra} in it`,
    remedy: `Remove the ${extra}, then try again.`,
  });
}

function duplicateFailure(where: string, firstLine: number, secondLine: number): Failure {
  return new Failure({
    code: "duplicate-key",
    where,
    message: `The same key is set twice, on line ${firstLine} and line ${secondLine}`,
    remedy: "Remove or rename one of the two, then try again.",
  });
}
