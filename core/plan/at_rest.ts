// Before most agent starts, nothing has changed. This tells so for an item, at a fraction of the cost of judging it.
// It decides nothing: an item about which there is any doubt is left to the judge.

import { sameValue } from "../model/json.ts";
import { Failure } from "../model/problem.ts";
import type { SlotRecord } from "../store/ledger.ts";
import type { Context, Item, Library, Place } from "./board.ts";
import { rowFor } from "./enact.ts";
import { claimsOf } from "./judge.ts";

interface View<V> {
  place: Place<V>;
  readers: string[];
  claims: string[];
  records: Readonly<Record<string, SlotRecord | undefined>>;
}

/** Returns a function that adds an item's rows if it is at rest in every place, and says whether it was. */
export function createRestCheck<V>(
  library: Library<V>,
  places: Place<V>[],
  context: Context,
): (name: string) => boolean {
  const { ledger, plan: { changes }, profile } = context;
  const views = places.map((place): View<V> => {
    const readers = place.targets.map(({ name }) => name);
    return { place, readers, claims: claimsOf(profile.name, readers), records: ledger.slots(place.key) };
  });

  /** The place holds what was agreed, that is still wanted, and its record is the one that this sync would write. */
  function addRows({ place, readers, claims, records }: View<V>, name: string, { value, shared }: Item<V>): boolean {
    const record = records[name];
    if (readers.length === 0 || place.serves?.(name) === false) return !record && !place.names.has(name);
    if (record?.base === undefined || place.problem) return false;
    const { base, replaced } = record;
    for (let index = 0; index < readers.length; index++) {
      if (library.forTarget(name, readers[index], value) !== value) return false;
      changes.push(rowFor(readers, index, library.kind, name, "unchanged", place.pathOf(name)));
    }
    if (place.want(name, value, shared) !== base) return false;
    if (place.observe({ name, base, record }, value, base) !== base || place.needsRewrite?.(name, value)) return false;
    const expected = place.notes?.(name, value, false) ?? {};
    expected.base = base;
    expected.by = claims;
    if (shared) expected.shared = library.shared?.key;
    if (replaced) expected.replaced = replaced;
    return sameValue(record, expected);
  }

  return (name) => {
    const item = library.items.get(name);
    if (!item || context.selected || library.invalid?.has(name)) return false;
    const count = changes.length;
    try {
      if (views.every((view) => addRows(view, name, item))) return true;
    } catch (error) {
      if (!(error instanceof Failure)) throw error;
    }
    changes.length = count;
    return false;
  };
}
