// Markdown that people and agents edit: instructions and memory indexes.

import { maskProse } from "../model/secrets.ts";
import { BOM } from "./scan.ts";

/** How prose is compared: with no byte order mark or carriage return, not even those doubled by converting twice. */
export function normalize(text: string): string {
  return text.replace(/^\uFEFF+/, "").replace(/(?<!\r)\r+\n/g, "\n");
}

/** `text` with the byte order mark and line ends of `model`, the file that it replaces. */
export function styledLike(model: string | undefined, text: string): string {
  if (!model?.includes("\n")) return text;
  const body = model.includes("\r\n") ? normalize(text).replaceAll("\n", "\r\n") : normalize(text);
  return model.startsWith(BOM) ? BOM + body : body;
}

export function linesOf(text: string): string[] {
  return text === "" ? [] : normalize(text).replace(/[\r\n]$/, "").split(/[\r\n]/);
}

function append(text: string, lines: string[]): string {
  if (lines.length === 0) return text;
  const end = text.includes("\r\n") ? "\r\n" : "\n";
  return `${text}${text === "" || text.endsWith("\n") ? "" : end}${lines.join(end)}${end}`;
}

/** `first` as it is, then each paragraph of `second` that it lacks. A fenced code block is never split. */
export function joinDocuments(first: string, second: string): string {
  const known = new Set(paragraphsOf(first));
  const added = paragraphsOf(second).filter((paragraph) => !known.has(paragraph));
  return append(first, added.flatMap((paragraph) => ["", ...paragraph.split("\n")]));
}

function paragraphsOf(text: string): string[] {
  const paragraphs: string[][] = [[]];
  let fence: string | undefined;
  for (const line of linesOf(text)) {
    fence = fenceAfter(line, fence);
    if (line.trim() === "" && !fence) paragraphs.push([]);
    else paragraphs.at(-1)!.push(line);
  }
  return paragraphs.filter((lines) => lines.length > 0).map((lines) => lines.join("\n"));
}

/** The fence that is open after a line. As in CommonMark, only a bare one of its kind and length closes it. */
function fenceAfter(line: string, open: string | undefined): string | undefined {
  if (open) return line.trim().startsWith(open) && /^(`+|~+)$/.test(line.trim()) ? undefined : open;
  return /^\s*(?:(?:[-*+]|\d+[.)]) +)?(`{3,}(?=[^`]*$)|~{3,})/.exec(line)?.[1];
}

/** `index` as it is, then each line of `other` that it lacks. */
export function joinLines(index: string, other: string): string {
  const known = new Set(linesOf(index));
  return append(index, linesOf(other).filter((line) => line.trim() !== "" && !known.has(line)));
}

/** Like `joinLines`, but leaves out headings, and entries for files that `index` already lists. */
export function joinIndexes(index: string, other: string): string {
  const fileOf = (line: string): string | undefined => /\]\((?:\.\/)?([^)]+)\)/.exec(line)?.[1];
  const listed = new Set(linesOf(index).flatMap((line) => fileOf(line) ?? []));
  const entries = linesOf(other).filter((line) => !line.startsWith("#") && !listed.has(fileOf(line) ?? ""));
  return joinLines(index, entries.join("\n"));
}

/** A text for people to read, with the words masked that may be credentials. */
export function maskedLines(text: string): string[] {
  return linesOf(text).map(maskProse);
}
