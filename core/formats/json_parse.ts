// The careful way to read JSON: with comments and trailing commas, and with a place for every fault.

// The package's main module is CommonJS, which takes 25 ms to load; its scanner alone takes 1 ms.
// @ts-types="jsonc-parser"
import { createScanner } from "jsonc-parser/scanner";
import type { Json, JsonObject } from "../model/json.ts";
import { duplicateFailure, lineAndColumn, strictFailure, syntaxFailure } from "./failures.ts";

/** `strict` refuses comments and trailing commas; `uniqueKeys` refuses a key that an object already has. */
export interface JsonRules {
  strict?: boolean;
  uniqueKeys?: boolean;
}

// The scanner's `SyntaxKind` and `ScanError`, which it does not export.
const TOKENS = "none { } [ ] , : null true false string number comment comment space space unknown end".split(" ");
const SCAN_ERRORS = [
  "",
  "a comment is never closed",
  "a string is never closed",
  "a number is cut short",
  "a \\u escape needs four hexadecimal digits",
  "a string holds an unknown escape (write a backslash as \\\\)",
  "a string holds a tab or another control character",
];

/** Parses text whose nesting is known to be within the limit. Text that holds no value is `{}`. */
export function parseJsonc(text: string, file: string, { strict, uniqueKeys }: JsonRules): Json {
  const scanner = createScanner(text);
  let token = "";
  const place = (offset = scanner.getTokenOffset()): string => `${file}:${lineAndColumn(text, offset)}`;
  const fail = (cause: string): never => {
    throw syntaxFailure(place(), "JSON", cause);
  };
  const failFor = (missing: string): never => fail(token === "end" ? "it ends too early" : `${missing} is missing`);

  function advance(): void {
    do {
      token = TOKENS[scanner.scan()];
      if (token === "comment" && strict) throw strictFailure(place(), "comment");
      if (token === "unknown") fail("there is a stray character, or text without double quotes");
      if (scanner.getTokenError()) fail(SCAN_ERRORS[scanner.getTokenError()]);
    } while (token === "space" || token === "comment");
  }

  function readItems(close: string, readItem: () => void): void {
    advance();
    while (token !== close) {
      readItem();
      if (token === close) return;
      if (token !== ",") failFor(`a comma or a closing ${close}`);
      const comma = scanner.getTokenOffset();
      advance();
      if (token === close && strict) throw strictFailure(place(comma), "trailing comma");
    }
  }

  function readObject(): JsonObject {
    const entries: [string, Json][] = [];
    const keyLines = uniqueKeys ? new Map<string, number>() : undefined;
    readItems("}", () => {
      if (token !== "string") failFor("a key in double quotes");
      const key = scanner.getTokenValue();
      const line = scanner.getTokenStartLine() + 1;
      const earlierLine = keyLines?.get(key);
      if (earlierLine) throw duplicateFailure(place(), earlierLine, line);
      keyLines?.set(key, line);
      advance();
      if (token !== ":") failFor("a colon");
      advance();
      entries.push([key, readValue()]);
    });
    return Object.fromEntries(entries);
  }

  function readArray(): Json[] {
    const elements: Json[] = [];
    readItems("]", () => elements.push(readValue()));
    return elements;
  }

  function readScalar(): Json {
    if (token === "string") return scanner.getTokenValue();
    if (token === "number") return Number(scanner.getTokenValue());
    if (token === "true" || token === "false") return token === "true";
    return token === "null" ? null : failFor("a value");
  }

  function readValue(): Json {
    const value = token === "{" ? readObject() : token === "[" ? readArray() : readScalar();
    advance();
    return value;
  }

  advance();
  const root = token === "end" ? {} : readValue();
  return token === "end" ? root : fail("there is more text after the end");
}
