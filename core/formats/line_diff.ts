// Compares two texts line by line, for `agb plan --diff` and the page.

import { diffArrays } from "diff";

/** Two texts that are further apart than this are shown whole, since the search grows with its square. */
const MOST_EDITS = 1000;

export type DiffLine = [sign: "+" | "-" | " ", text: string];

/** Every line of both texts in order, marked as added, removed or kept. */
export function diffLines(before: string[], after: string[]): DiffLine[] {
  const signed = (sign: DiffLine[0], lines: string[]): DiffLine[] => lines.map((text) => [sign, text]);
  const runs = diffArrays(before, after, { maxEditLength: MOST_EDITS });
  if (!runs) return [...signed("-", before), ...signed("+", after)];
  return runs.flatMap(({ added, removed, value }) => signed(added ? "+" : removed ? "-" : " ", value));
}
