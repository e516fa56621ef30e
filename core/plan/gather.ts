// The first pass over an item: what, if anything, flows from the agents back into the library.

import { ABSENT } from "../model/plan.ts";
import { attempt, Failure } from "../model/problem.ts";
import { EARLIER } from "../store/archive.ts";
import type { Candidate, Context, Item, Library, Place } from "./board.ts";
import { heldFor } from "./credentials_in_files.ts";
import { OFF, SILENT } from "./decide.ts";
import type { Slot, Verdict } from "./judge.ts";

export type Judged<V> = [Slot<V>, Verdict<V>];

/** The library's new value, or none for a deletion, with the versions that must be kept aside. */
export interface Gathered<V> {
  value: V | undefined;
  losers: Candidate<V>[];
}

/** Two or more items gone and fewer than half left is an accident, not a choice. */
export function looksLikeReset(had: number, left: number): boolean {
  return had - left >= 2 && left < had / 2;
}

export function nameOf(place: Place<unknown>): string {
  return place.targets[0]?.name ?? place.agent;
}

export function isUnsupported(value: unknown): value is { unsupported: string } {
  return typeof value === "object" && value !== null && "unsupported" in value;
}

/** Marks the slots that contribute, are held or are contested, and returns the outcome if the library changes. */
export function gather<V>(
  context: Context,
  library: Library<V>,
  item: Item<V> | undefined,
  judged: Judged<V>[],
  mayDelete: (place: Place<V>) => boolean,
): Gathered<V> | undefined {
  const offers: (Candidate<V> & { judged: Judged<V> })[] = [];
  let isDisputed = false;
  let libraryChanged = false;

  for (const [slot, verdict] of judged) {
    const { place, name } = slot;
    const { decision, actual } = verdict;
    if (decision === "record") slot.base = actual;
    const joins = decision === "taken" && library.joins?.(name);
    const refills = decision === "orphaned" && library.shared?.refills && library.shared.acceptsImports &&
      place.targets.length > 0;
    const isChange = decision === "pull" || decision === "contest" || decision === "import" || joins || refills;
    if (place.twoWay && !joins && (decision === "taken" || decision === "edited-then-removed")) isDisputed = true;
    if (!isChange) continue;

    if (slot.record?.replaced === actual) {
      if (decision === "import") {
        slot.held = "it came back just as agb removed it, maybe from an agent that was running";
      } else Object.assign(slot, { base: actual, overruled: true });
      continue;
    }
    const value = attempt(() => place.read(name));
    if (value instanceof Failure || isUnsupported(value)) continue;
    slot.held = place.whyHeld?.(name, value, item?.value);
    // What the library itself gave out is no news to the other agents.
    if (actual !== slot.base) {
      slot.held ??= heldFor(context, library.kind, name, library.credentialIn?.(value, item?.value));
    }
    if (slot.held) continue;
    offers.push({ value, from: nameOf(place), judged: [slot, verdict] });
    libraryChanged ||= decision === "contest" || joins === true;
  }

  if (offers.length === 0) return isDisputed || !item ? undefined : gatherDeletion(library, item, judged, mayDelete);

  const candidates = [...libraryChanged && item ? [{ value: item.value, from: "library" }] : [], ...offers];
  const isUnanimous = new Set(candidates.map(({ value }) => library.print(value))).size === 1;
  const outcome = isUnanimous
    ? { value: candidates[0].value, losers: [] }
    : library.settle?.(offers[0].judged[0].name, candidates);
  for (const { judged: [slot, { actual }] } of offers) {
    if (outcome && !isDisputed) Object.assign(slot, { base: actual, contributed: true });
    else slot.contested = true;
  }
  if (isDisputed || !outcome) return undefined;
  // What looks like an edit may be a fresh start in a wiped home, whose author never saw the library's version.
  const earlier = item && !libraryChanged ? [{ value: item.value, from: EARLIER }] : [];
  return { value: outcome.value, losers: [...outcome.losers, ...earlier] };
}

/** A deletion spreads only when every agent had the library's version, so that it can hide no edit. */
function gatherDeletion<V>(
  library: Library<V>,
  item: Item<V>,
  judged: Judged<V>[],
  mayDelete: (place: Place<V>) => boolean,
): Gathered<V> | undefined {
  const deleters = judged.filter(([slot, { decision }]) => decision === "deleted" && mayDelete(slot.place));
  const isSettled = ([slot, { want, actual }]: Judged<V>): boolean =>
    slot.base === undefined || want === OFF || want === SILENT ||
    (slot.base === want && (actual === want || actual === ABSENT));
  if (library.isPermanent || deleters.length === 0 || !judged.every(isSettled)) return undefined;
  for (const [slot] of deleters) slot.contributed = true;
  return { value: undefined, losers: [{ value: item.value, from: "library" }] };
}

/** Whether a place has lost so much that its deletions cannot have been meant. */
export function wasReset<V>({ ledger }: Context, place: Place<V>): boolean {
  const records = ledger.slots(place.key);
  const ours = Object.keys(records).filter((name) => records[name]?.base !== undefined);
  return place.isGone || looksLikeReset(ours.length, ours.filter((name) => place.names.has(name)).length);
}
