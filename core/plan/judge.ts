// Merges every claim on a slot into one want, looks at the slot, and decides.

import { memoize } from "../model/memo.ts";
import { ABSENT, type Kind, type Print } from "../model/plan.ts";
import { describeProblem, Failure } from "../model/problem.ts";
import type { Profile } from "../sources/profile.ts";
import type { SlotRecord } from "../store/ledger.ts";
import { type Board, type Context, type Item, type Place, SOURCE_ITSELF, warn } from "./board.ts";
import { decide, type Decision, OFF, type Policy, SILENT } from "./decide.ts";

/** One item in one place. */
export interface Slot<V> {
  place: Place<V>;
  name: string;
  record: SlotRecord | undefined;
  /** Starts as the record's. Agreeing with what is there moves it. */
  base: Print | undefined;
  /** Its content went into the library in this run. */
  contributed?: boolean;
  /** Why its change stays where it is. */
  held?: string;
  /** Its change disagrees with another. */
  contested?: boolean;
  /** The content that is about to be overwritten is one that the user chose to drop. */
  overruled?: boolean;
  awaits?: string[];
  /** The library's value before this run changed it. */
  before?: V;
}

export interface Verdict<V> {
  /** Beyond the table: `blocked` for a slot that cannot be judged, `released` for one that only others want. */
  decision: Decision | "blocked" | "source" | "released";
  want: Print;
  actual: Print;
  value?: V;
  /** The profile's targets that say something about the item. */
  targets: readonly string[];
  /** Claims of other profiles that still stand. */
  rivals: readonly string[];
  unsupported?: string;
  reason?: string;
}

interface Claim<V> {
  by: string;
  wish: V | typeof OFF;
}

export function claimsOf(profile: string, targets: readonly string[]): string[] {
  return targets.map((target) => `${profile}/${target}`).sort();
}

export function splitClaim(claim: string): [profile: string, target: string] {
  const slash = claim.lastIndexOf("/");
  return [claim.slice(0, slash), claim.slice(slash + 1)];
}

/** Returns the function that judges the slots of a board. With `mayPull` off, no change flows back. */
export function createJudge<V>(
  board: Board<V>,
  context: Context,
): (slot: Slot<V>, item: Item<V> | undefined, mayPull: boolean) => Verdict<V> {
  const { library } = board;
  const { shared } = library;
  const libraryOf = memoize((profile: Profile) => board.libraryOf!(profile));
  /** Each claim's profile, unless that is this one or is gone. */
  const rivalProfile = memoize((claim: string) => {
    const [name] = splitClaim(claim);
    return name === context.profile.name ? undefined : context.otherProfile(name);
  });
  const isRival = (claim: string): boolean => rivalProfile(claim) !== undefined;
  const readersOf = memoize((place: Place<V>) => place.targets.map(({ name }) => name));

  /** The claims of other profiles that have synced this slot, and whether this profile is among its owners. */
  function rivalsAmong(owners: string[], name: string, item: Item<V> | undefined): Rivals<V> {
    const rivals: Rivals<V> = { standing: [], claims: [], isOurs: false };
    for (const by of owners) {
      const [profile, [, target]] = [rivalProfile(by), splitClaim(by)];
      if (profile === undefined) rivals.isOurs = true;
      else rivals.standing.push(by);
      if (!profile || !board.libraryOf || !profile.targets.some(({ name }) => name === target)) continue;
      const other = libraryOf(profile);
      const theirs = other.items.get(name);
      const isSameItem = theirs?.shared && other.shared?.key === shared?.key && item?.shared !== false;
      const wish = other.forTarget(name, target, isSameItem ? item?.value : theirs?.value);
      if (wish !== undefined) rivals.claims.push({ by, wish });
    }
    return rivals;
  }

  function isDropped(record: SlotRecord | undefined, isRead: boolean): boolean {
    const isFromHere = shared !== undefined && record?.shared === shared.key;
    if (isFromHere && shared.condition !== "readable") return false;
    return context.prune || (isFromHere && isRead && !record?.lapsed);
  }

  function policyOf({ place, record }: Slot<V>, item: Item<V> | undefined, value: V | undefined): Policy {
    if (item || value) return !item?.shared ? "hold" : place.twoWay && value === item.value ? "pull" : "adopt";
    const isKnown = place.importsAtOnce || (context.ledger.facts(place.key).seen && !record?.theirs);
    return shared?.acceptsImports && place.twoWay && place.targets.length > 0 && isKnown ? "pull" : "hold";
  }

  /** Sets what the claims want, on which they must agree. */
  function merge(verdict: Verdict<V>, slot: Slot<V>, claims: Claim<V>[], isShared: boolean): void {
    let agreed: Print | undefined;
    for (let index = 0; index < claims.length; index++) {
      const { by, wish } = claims[index];
      if (index > 0 && wish === claims[0].wish) continue;
      const wanted = wish === OFF ? OFF : slot.place.want(slot.name, wish, isShared);
      if (typeof wanted !== "string") verdict.unsupported = wanted.unsupported;
      else if (wish !== OFF) verdict.value ??= wish;
      const want = typeof wanted === "string" ? wanted : OFF;
      if (want === (agreed ??= want)) continue;
      throw clash({ by: claims[0].by, want: agreed }, { by, want }, slot.place.pathOf(slot.name), library.kind);
    }
    verdict.want = agreed!;
  }

  function weigh(verdict: Verdict<V>, slot: Slot<V>, item: Item<V> | undefined, mayPull: boolean): void {
    const { place, name, record } = slot;
    const readers = place.serves?.(name) === false ? NOBODY : readersOf(place);
    verdict.targets = readers;
    const owners = record?.by;
    const rivals = !owners?.length ? UNCLAIMED : owners.some(isRival) ? rivalsAmong(owners, name, item) : OURS_ALONE;
    verdict.rivals = rivals.standing;
    const unreadable = library.invalid?.get(name) ?? (!item && record?.shared ? shared?.problem : undefined);
    if (unreadable) throw new Failure(unreadable);

    const claims: Claim<V>[] = [];
    for (const by of readers) {
      const wish = library.forTarget(name, by, item?.value);
      if (wish !== undefined) claims.push({ by, wish });
    }
    if (claims.length > 0) {
      if (claims.length < readers.length) verdict.targets = claims.map(({ by }) => by);
      merge(verdict, slot, claims.concat(rivals.claims), item?.shared ?? false);
    } else if (slot.base !== undefined) {
      if (!rivals.isOurs || rivals.claims.some(({ wish }) => wish !== OFF)) {
        verdict.decision = "released";
        return;
      }
      if (isDropped(record, readers.length > 0)) verdict.want = OFF;
    }

    const policy = policyOf(slot, item, verdict.value);
    if (verdict.want === SILENT && slot.base === undefined && (policy !== "pull" || !place.names.has(name))) return;
    if (place.problem) throw new Failure(place.problem);
    verdict.actual = place.observe(slot, verdict.value ?? item?.value, verdict.want);
    verdict.decision = verdict.actual === SOURCE_ITSELF
      ? "source"
      : decide(verdict.want, slot.base, verdict.actual, policy === "pull" && !mayPull ? "adopt" : policy);
  }

  return (slot, item, mayPull) => {
    const verdict: Verdict<V> = {
      decision: "unmanaged",
      want: SILENT,
      actual: ABSENT,
      value: undefined,
      targets: NOBODY,
      rivals: NOBODY,
    };
    try {
      weigh(verdict, slot, item, mayPull);
    } catch (error) {
      if (!(error instanceof Failure)) throw error;
      const isWanted = item || slot.base !== undefined || verdict.want !== SILENT || library.invalid?.has(slot.name);
      const reason = describeProblem(error.problems[0]);
      if (isWanted) Object.assign(verdict, { decision: "blocked", reason });
      else if (!slot.place.problem) warn(context, `"${slot.name}" is left out: ${reason}`);
    }
    return verdict;
  };
}

interface Wanted {
  by: string;
  want: Print;
}

interface Rivals<V> {
  standing: string[];
  claims: Claim<V>[];
  isOurs: boolean;
}

const NOBODY: readonly string[] = [];
const UNCLAIMED: Rivals<never> = { standing: [], claims: [], isOurs: false };
const OURS_ALONE: Rivals<never> = { ...UNCLAIMED, isOurs: true };

function clash(first: Wanted, second: Wanted, where: string, kind: Kind): Failure {
  const [off, on] = first.want === OFF ? [first, second] : [second, first];
  const hide = kind === "skill"
    ? `Give ${off.by} "hidden": true in place of "enabled": false`
    : "Switch it on or off for both";
  const [message, remedy] = off.want === OFF
    ? [`it is on for ${on.by} and off for ${off.by}, but both read this place`, hide]
    : [`${first.by} and ${second.by} define it differently, but both read this place`, "Give them one definition"];
  return new Failure({ code: "clash", where, message, remedy: `${remedy}, or part them with setup.destinations.` });
}
