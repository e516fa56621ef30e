// Finding the physical places behind targets. Targets that reach the same real path share one place.

import { isInside, realPath, statOf } from "../host/files.ts";
import type { Kind } from "../model/plan.ts";
import { Failure } from "../model/problem.ts";
import type { Profile } from "../sources/profile.ts";
import type { Target } from "../model/target.ts";
import { fromPortable, toPortable, type Workspace } from "../store/workspace.ts";
import type { Context, SharedSource } from "./board.ts";
import { splitClaim } from "./judge.ts";

export interface Site {
  key: string;
  /** One target that shows how the place is read and written. */
  model: Target;
  targets: Target[];
}

/** Groups the profile's targets by the keys of their places. */
export function sitesOf<T extends { key: string }>(context: Context, locate: (target: Target) => T[]): (Site & T)[] {
  const sites = new Map<string, Site & T>();
  for (const target of context.profile.targets) {
    for (const spot of locate(target)) {
      if (!sites.has(spot.key)) sites.set(spot.key, { ...spot, model: target, targets: [] });
      const { targets } = sites.get(spot.key)!;
      if (!targets.includes(target)) targets.push(target);
    }
  }
  return [...sites.values()];
}

/** Places that hold something of this profile's, but that none of its targets reads any more. */
export function formerSites(
  context: Context,
  kind: Kind | "switch",
  current: Site[],
): (Site & { path: string; at: string[] })[] {
  const { ledger, profile, workspace } = context;
  const isOurs = (claim: string): boolean => {
    const [owner, target] = splitClaim(claim);
    if (owner !== profile.name) return context.otherProfile(owner) === undefined;
    return !profile.broken.some(({ name }) => name === target);
  };
  return ledger.placeKeys().flatMap((key) => {
    const facts = ledger.facts(key);
    if (facts.kind !== kind || current.some((site) => site.key === key)) return [];
    const model = context.formerTarget(facts.agent ?? "");
    if (!model || !Object.values(ledger.slots(key)).some((record) => record?.by?.some(isOurs))) return [];
    // What a new link leads to may be in use, or even be the source.
    if (presentKey(workspace, key) !== key) return [];
    const [path, ...at] = key.split(KEY_SEPARATOR);
    return [{ key, model, targets: [], path: fromPortable(workspace, path), at }];
  });
}

/** Parts a file's path from the keys inside it, in the key of a place. */
const KEY_SEPARATOR = " > ";

export function placeKey(workspace: Workspace, path: string, at: string[]): string {
  return [toPortable(workspace, path), ...at].join(KEY_SEPARATOR);
}

/** The key of the place that `key`'s path leads to now. */
export function presentKey(workspace: Workspace, key: string): string {
  const [path, ...at] = key.split(KEY_SEPARATOR);
  return placeKey(workspace, realPath(fromPortable(workspace, path)), at);
}

/** The state of one kind's source in the shared folder, given whether it was found or why it could not be read. */
export function sharedSource(
  workspace: Workspace,
  profile: Profile,
  found: boolean | Failure,
): SharedSource | undefined {
  if (!profile.shared) return undefined;
  const key = toPortable(workspace, profile.shared);
  if (found instanceof Failure) {
    return { key, condition: "unreadable", problem: found.problems[0], acceptsImports: false };
  }
  const acceptsImports = !profile.project && (found || statOf(profile.shared) !== undefined);
  return { key, condition: found ? "readable" : "missing", acceptsImports };
}

/** Whether links are known not to work in a folder. A fresh failure is remembered. */
export function linksFailIn(context: Context, key: string, folder: string): boolean {
  if ([...context.failedLinks].some((path) => isInside(folder, path))) context.ledger.addFacts(key, { noLinks: true });
  return context.ledger.facts(key).noLinks === true;
}
