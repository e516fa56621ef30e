import { canonical, type Json } from "../model/json.ts";

/** How one list becomes another. Every index is one of the old list. */
export interface Alignment {
  changed: [index: number, value: Json][];
  removed: number[];
  /** Runs of new elements, each to go before an index. */
  inserted: [index: number, values: Json[]][];
}

/** Keeps the elements that both lists have in the same order, and pairs up the rest as changes. Takes linear time. */
export function align(before: readonly Json[], after: readonly Json[]): Alignment {
  const alignment: Alignment = { changed: [], removed: [], inserted: [] };
  let from = 0;
  let to = 0;
  for (const [keptFrom, keptTo] of keptPairs(before.map(canonical), after.map(canonical))) {
    while (from < keptFrom && to < keptTo) alignment.changed.push([from++, after[to++]]);
    while (from < keptFrom) alignment.removed.push(from++);
    if (to < keptTo) alignment.inserted.push([from, after.slice(to, keptTo)]);
    from = keptFrom + 1;
    to = keptTo + 1;
  }
  return alignment;
}

/** Rising pairs of indexes that hold equal elements, closed by the pair of lengths. */
function keptPairs(before: string[], after: string[]): [number, number][] {
  const shorter = Math.min(before.length, after.length);
  let head = 0;
  while (head < shorter && before[head] === after[head]) head++;
  let tail = 0;
  while (head + tail < shorter && before.at(-1 - tail) === after.at(-1 - tail)) tail++;

  const places = Map.groupBy(before.slice(0, before.length - tail).keys(), (index) => before[index]);
  for (const indexes of places.values()) indexes.reverse();
  const pairs: [number, number][] = [];
  let next = 0;
  for (let to = 0; to < after.length - tail; to++) {
    const indexes = places.get(after[to]) ?? [];
    let from = indexes.pop();
    while (from !== undefined && from < next) from = indexes.pop();
    if (from === undefined) continue;
    pairs.push([from, to]);
    next = from + 1;
  }
  for (let back = tail; back >= 0; back--) pairs.push([before.length - back, after.length - back]);
  return pairs;
}
