import { isBlank, isLineBreak, skipBlanks } from "./scan.ts";

/** From `start` up to, but not including, `end`. */
export interface Range {
  start: number;
  end: number;
}

/** A range of the old text and what takes its place. With no `text`, the range is just cut out. */
export interface Splice extends Range {
  text?: string;
}

/** Adds `text` and removes nothing. */
export function insertion(at: number, text: string): Splice {
  return { start: at, end: at, text };
}

/** Applies all splices in one pass. Cuts may overlap; insertions at one offset keep their order. */
export function applySplices(text: string, splices: readonly Splice[]): string {
  const pieces: string[] = [];
  let done = 0;
  for (const splice of splices.toSorted((a, b) => a.start - b.start || a.end - b.end)) {
    if (splice.start > done) pieces.push(text.slice(done, splice.start));
    if (splice.text) pieces.push(splice.text);
    done = Math.max(done, splice.end);
  }
  pieces.push(text.slice(done));
  return pieces.join("");
}

/** Joins ranges, given in order, wherever `joins` accepts two neighbours. */
export function joinRanges<T extends Range>(ranges: readonly T[], joins: (left: T, right: T) => boolean): T[] {
  const joined: T[] = [];
  for (const range of ranges) {
    const last = joined.at(-1);
    if (last && joins(last, range)) last.end = range.end;
    else joined.push({ ...range });
  }
  return joined;
}

/** The line end that the text uses first. */
export function lineEndOf(text: string): string {
  return /\r\n?|\n/.exec(text)?.[0] ?? "\n";
}

/** The blanks before `at`, if nothing else precedes it on its line. */
export function indentAt(text: string, at: number): string | undefined {
  const start = backOverBlanks(text, at);
  return isLineBreak(text[start - 1]) ? text.slice(start, at) : undefined;
}

/** The offset of the line end that stops at `at`, or `at` if there is none. */
export function backOverLineEnd(text: string, at: number): number {
  if (text[at - 1] === "\n" && text[at - 2] === "\r") return at - 2;
  return isLineBreak(text[at - 1]) ? at - 1 : at;
}

/** The offset of the first of the blanks that stop at `at`. */
export function backOverBlanks(text: string, at: number): number {
  while (isBlank(text[at - 1])) at--;
  return at;
}

/**
 * Widens a cut to the white space that only served it. A line goes with the line end *before* it, just as a new
 * line comes with one, so that cutting undoes adding and the end of the file stays as it is.
 */
export function withSpacing(text: string, { start, end }: Range): Range {
  const left = backOverBlanks(text, start);
  const right = skipBlanks(text, end);
  const startsLine = isLineBreak(text[left - 1]);
  const endsLine = right === text.length || isLineBreak(text[right]);
  if (startsLine && endsLine) return { start: backOverLineEnd(text, left), end: right };
  const comesFirst = startsLine || text[left - 1] === "{" || text[left - 1] === "[";
  if (!comesFirst || endsLine) return { start: left, end };
  return { start, end: text[right] === "}" || text[right] === "]" ? end : right };
}
