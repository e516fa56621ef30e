// Where TOML lines go, and what white space goes with them. Every line here has a line end before it.

import { isLineBreak, skipBlanks, skipToLineEnd, skipTrivia } from "./scan.ts";
import { backOverLineEnd, joinRanges, type Range, withSpacing } from "./splice.ts";

/** A statement or comment to cut. One that opens a table takes the empty line above it along. */
export interface Cut extends Range {
  opensTable: boolean;
}

/** The ranges to cut for these statements and comments. Other comments stay, even on the same line. */
export function cutLines(text: string, cuts: readonly Cut[]): Range[] {
  const isWholeLine = ({ start }: Range): boolean => isLineBreak(text[start]);
  const lines = cuts.map((cut) => ({ ...cut, ...withSpacing(text, cut) })).sort((a, b) => a.start - b.start);
  const runs = joinRanges(
    lines,
    (left, right) => isWholeLine(left) && isWholeLine(right) && text.slice(left.end, right.start).trim() === "",
  );
  return runs.map((run) => {
    if (!run.opensTable || !isWholeLine(run)) return run;
    // Comments left behind in the table still need the empty line to set them apart.
    const endsTable = (text[skipTrivia(text, run.end)] ?? "[") === "[";
    return endsTable ? { start: backOverLineEnd(text, run.start), end: run.end } : run;
  });
}

/** The end of the line at `at`, or of the comments directly below it unless they introduce a table. */
export function endOfParagraph(text: string, at: number): number {
  const lineEnd = skipToLineEnd(text, at);
  for (let end = lineEnd;;) {
    const next = skipBlanks(text, end + (text[end] === "\r" ? 2 : 1));
    if (text[next] !== "#") return text[next] === "[" ? lineEnd : end;
    end = skipToLineEnd(text, next);
  }
}
