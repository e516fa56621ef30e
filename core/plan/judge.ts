// Merges every claim on a slot into one want, looks at the slot, and decides.

import { ABSENT, type Kind, type Print } from "../model/plan.ts";
import { describeProblem, Failure } from "../model/problem.ts";
import type { SlotRecord } from "../store/ledger.ts";
import { type Board, type Context, type Item, type Library, type Place, SOURCE_ITSELF, warn } from "./board.ts";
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
  targets: string[];
  /** Claims of other profiles that still stand. */
  rivals: string[];
  unsupported?: string;
  reason?: string;
}

interface Claim<V> {
  by: string;
  wish: V | typeof OFF;
}

export function claimOf(profile: string, target: string): string {
  return `${profile}/${target}`;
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
  const libraries = new Map<string, Library<V>>();

  /** The claims of other profiles that have synced this slot, and whether this profile is among its owners. */
  function rivalsOf({ name, record }: Slot<V>, item: Item<V> | undefined): Rivals<V> {
    const rivals: Rivals<V> = { standing: [], claims: [], isOurs: false };
    for (const by of record?.by ?? []) {
      const [profileName, target] = splitClaim(by);
      const profile = profileName === context.profile.name ? undefined : context.otherProfile(profileName);
      if (profile === undefined) rivals.isOurs = true;
      else rivals.standing.push(by);
      if (!profile || !board.libraryOf || !profile.targets.some(({ name }) => name === target)) continue;
      if (!libraries.has(profileName)) libraries.set(profileName, board.libraryOf(profile));
      const other = libraries.get(profileName)!;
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

  function weigh(verdict: Verdict<V>, slot: Slot<V>, item: Item<V> | undefined, mayPull: boolean): void {
    const { place, name, record } = slot;
    const readers = place.serves?.(name) === false ? [] : place.targets.map((target) => target.name);
    verdict.targets = readers;
    const rivals = rivalsOf(slot, item);
    verdict.rivals = rivals.standing;
    const unreadable = library.invalid?.get(name) ?? (!item && record?.shared ? shared?.problem : undefined);
    if (unreadable) throw new Failure(unreadable);

    const claims = readers.flatMap((by): Claim<V>[] => {
      const wish = library.forTarget(name, by, item?.value);
      return wish === undefined ? [] : [{ by, wish }];
    });
    if (claims.length > 0) verdict.targets = claims.map(({ by }) => by);
    else if (slot.base !== undefined && (!rivals.isOurs || rivals.claims.some(({ wish }) => wish !== OFF))) {
      verdict.decision = "released";
      return;
    }

    const wants = [...claims, ...claims.length > 0 ? rivals.claims : []].map(({ by, wish }) => {
      const want = wish === OFF ? OFF : place.want(name, wish, item?.shared ?? false);
      if (typeof want !== "string") verdict.unsupported = want.unsupported;
      else if (wish !== OFF) verdict.value ??= wish;
      return { by, want: typeof want === "string" ? want : OFF };
    });
    const dissenter = wants.find(({ want }) => want !== wants[0].want);
    if (dissenter) throw clash(wants[0], dissenter, place.pathOf(name), library.kind);
    verdict.want = wants[0]?.want ?? (slot.base !== undefined && isDropped(record, readers.length > 0) ? OFF : SILENT);

    const policy = policyOf(slot, item, verdict.value);
    if (verdict.want === SILENT && slot.base === undefined && (policy !== "pull" || !place.names.has(name))) return;
    if (place.problem) throw new Failure(place.problem);
    verdict.actual = place.observe(slot, verdict.value ?? item?.value, verdict.want);
    verdict.decision = verdict.actual === SOURCE_ITSELF
      ? "source"
      : decide(verdict.want, slot.base, verdict.actual, policy === "pull" && !mayPull ? "adopt" : policy);
  }

  return (slot, item, mayPull) => {
    const verdict: Verdict<V> = { decision: "unmanaged", want: SILENT, actual: ABSENT, targets: [], rivals: [] };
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
