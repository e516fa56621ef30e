// The ranges inside one pair of brackets: a JSON object, a TOML inline table, or an array of either.
// The text must be valid. Values are skipped, not entered, so the cost of an edit follows its path.

import { endOfString, endOfValue, skipTrivia } from "./scan.ts";
import type { Range } from "./splice.ts";

/** A value and its key. A dotted key has several parts, and an array element has none. */
export interface Item extends Range {
  keys: string[];
  valueStart: number;
  /** The offset of the comma after it. */
  comma?: number;
}

/** `open` and `close` are the offsets of the brackets. */
export interface List {
  open: number;
  close: number;
  items: Item[];
}

/** Valid text, and how to read a quoted key of it that holds escapes. */
export interface Source {
  text: string;
  unescape(quoted: string): string;
}

const BARE_KEY = /[\w-]*/y;

/** The items of the list whose opening bracket is at `open`. */
export function scanList(source: Source, open: number): List {
  const { text } = source;
  const items: Item[] = [];
  let at = skipTrivia(text, open + 1);
  while (at < text.length && text[at] !== "}" && text[at] !== "]") {
    const item: Item = text[open] === "{"
      ? scanMember(source, at)
      : { start: at, end: endOfValue(text, at), keys: [], valueStart: at };
    items.push(item);
    at = skipTrivia(text, item.end);
    if (text[at] !== ",") break;
    item.comma = at;
    at = skipTrivia(text, at + 1);
  }
  return { open, close: at, items };
}

/** The `key: value` or `key = value` at `start`. */
export function scanMember(source: Source, start: number): Item {
  const { keys, next } = scanKey(source, start);
  const valueStart = skipTrivia(source.text, next + 1);
  return { start, end: endOfValue(source.text, valueStart), keys, valueStart };
}

/** The parts of the key at `at`, and the offset of the token after it. */
export function scanKey({ text, unescape }: Source, at: number): { keys: string[]; next: number } {
  const keys: string[] = [];
  for (;; at++) {
    const start = skipTrivia(text, at);
    if (text[start] === '"' || text[start] === "'") {
      at = endOfString(text, start);
      const inner = text.slice(start + 1, at - 1);
      keys.push(inner.includes("\\") ? unescape(text.slice(start, at)) : inner);
    } else {
      BARE_KEY.lastIndex = start;
      BARE_KEY.test(text);
      at = BARE_KEY.lastIndex;
      keys.push(text.slice(start, at));
    }
    at = skipTrivia(text, at);
    if (text[at] !== ".") return { keys, next: at };
  }
}
