import { parse } from "smol-toml";
import { type Item, scanKey, scanMember, type Source } from "./list_scan.ts";
import { isLineBreak, skipBlanks, skipToLineEnd } from "./scan.ts";
import type { Range } from "./splice.ts";

/** A `[header]`, a `[[header]]` or a `key = value`. */
export interface Statement extends Item {
  isHeader: boolean;
  /** The whole key path, from the root. */
  path: string[];
  /** How many parts of `path` come from a header. */
  headerDepth: number;
  /** The end of the statement before it, or 0. */
  previousEnd: number;
}

/** Wraps valid TOML for scanning. */
export function tomlSource(text: string): Source {
  return { text, unescape: (quoted) => parse(`key = ${quoted}`).key as string };
}

/** Lists the statements of a document, and the comments that have a line to themselves between them. */
export function scanToml(source: Source): { statements: Statement[]; comments: Range[] } {
  const { text } = source;
  const statements: Statement[] = [];
  const comments: Range[] = [];
  let table: string[] = [];
  let previousEnd = 0;
  for (let at = skipBlanks(text, 0); at < text.length; at = skipBlanks(text, at + 1)) {
    if (isLineBreak(text[at])) continue;
    if (text[at] === "#") {
      comments.push({ start: at, end: at = skipToLineEnd(text, at) });
      continue;
    }
    const isHeader = text[at] === "[";
    const { start, end, keys, valueStart } = isHeader ? scanHeader(source, at) : scanMember(source, at);
    if (isHeader) table = keys;
    const path = isHeader ? keys : [...table, ...keys];
    statements.push({ start, end, keys, valueStart, isHeader, path, headerDepth: table.length, previousEnd });
    previousEnd = end;
    at = skipToLineEnd(text, end);
  }
  return { statements, comments };
}

function scanHeader(source: Source, start: number): Item {
  const brackets = source.text[start + 1] === "[" ? 2 : 1;
  const { keys, next } = scanKey(source, start + brackets);
  return { start, end: next + brackets, keys, valueStart: next + brackets };
}
