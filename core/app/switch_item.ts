// Switching a server or skill on or off for one target, by an override in the manifest.

import { realPath } from "../host/files.ts";
import { attempt, Failure } from "../model/problem.ts";
import type { Target } from "../model/target.ts";
import type { Context, Library } from "../plan/board.ts";
import { OFF } from "../plan/decide.ts";
import { reconcile } from "../plan/reconcile.ts";
import { serverBoard } from "../plan/servers/board.ts";
import { serverLibrary } from "../plan/servers/library.ts";
import { skillBoard } from "../plan/skills/board.ts";
import { planHidden } from "../plan/skills/hidden.ts";
import { skillLibrary } from "../plan/skills/library.ts";
import type { Profile } from "../sources/profile.ts";
import { editOverrides, type Setting } from "./overrides.ts";
import { listedTarget, openContext, type Session, withProfile } from "./session.ts";
import type { Outcome } from "./transact.ts";

export interface SwitchOptions {
  kind: "mcp" | "skill";
  name: string;
  target: string;
  on: boolean;
  profile?: string;
}

/** Missing when the item is not one that the target could be given. */
export function isSwitchedOn<V>(
  profile: Profile,
  library: Library<V>,
  name: string,
  target: string,
): boolean | undefined {
  const wish = attempt(() => library.forTarget(name, target, library.items.get(name)?.value));
  if (wish === undefined || wish instanceof Failure) return undefined;
  return wish !== OFF && !(library.kind === "skill" && profile.skillOverrides.get(target)?.get(name)?.hidden);
}

/** Edits the manifest and syncs that one item to that one target, in one transaction. */
export function switchItem(session: Session, options: SwitchOptions): Promise<Outcome> {
  const { kind, name, on, profile } = options;
  const command = on ? "switch on" : "switch off";
  return withProfile(session, { profile, command, skipConflicts: true }, async (before) => {
    const { plan, ledger, failedLinks } = before;
    const settings = settingsFor(before, { ...options, target: listedTarget(before.profile, options.target) });
    const { steps, manifest } = editOverrides(before.profile, options, settings);
    plan.steps.push(...steps);

    const scope = { profile: before.profile.name, manifest, targets: [...settings.keys()] };
    const context = { ...await openContext(session, scope, ledger, failedLinks), plan };
    if (kind === "mcp") return reconcile(serverBoard(context), context, new Map([[name, {}]]));
    const board = skillBoard(context);
    reconcile(board, context, new Map([[name, {}]]));
    planHidden(context, board.library);
  });
}

/** What to write, by target. */
function settingsFor(context: Context, { kind, name, target, on }: SwitchOptions): Map<string, Setting> {
  const { profile, workspace } = context;
  const library: Library<unknown> = kind === "mcp" ? serverLibrary(context, profile) : skillLibrary(workspace, profile);
  const own = profile.targets.find((one) => one.name === target);
  const wishOf = (target: string): unknown => library.forTarget(name, target, library.items.get(name)?.value);
  if (!own || wishOf(target) === undefined) {
    const remedy = "Only what is in the profile or its shared folder has a switch.";
    throw new Failure({ code: "not-found", message: `${target} is not given a "${name}"`, remedy });
  }
  // No target has the empty name, so this is the item as it is without overrides.
  const enabled = wishOf("") === OFF ? true : undefined;
  if (kind === "mcp") return new Map([[target, { enabled: on ? enabled : false }]]);

  const hide = ({ name: target, adapter, layout }: Target): [string, Setting] => {
    if (layout.skills?.hide) return [target, { hidden: true, enabled }];
    const message = `${target} shares its skills folder, and ${adapter.name} has no switch to hide one skill`;
    throw new Failure({ code: "no-switch", message, remedy: "Give it a folder of its own in setup.destinations." });
  };
  const { dir, alsoReads = [] } = own.layout.skills ?? {};
  const writersOf = (folders: string[]): Target[] =>
    profile.targets.filter((other) =>
      other !== own && other.layout.skills && folders.map(realPath).includes(realPath(other.layout.skills.dir))
    );
  const sharers = writersOf(dir ? [dir] : []);
  if (on) {
    // The folder is about to get the skill, so those that had it off must now hide it.
    const others = sharers.filter((other) => wishOf(other.name) === OFF).map(hide);
    return new Map([[target, { enabled, hidden: undefined }], ...others]);
  }
  const findsItAnyway = sharers.length > 0 || (own.layout.skills?.hide && writersOf(alsoReads).length > 0);
  return new Map([findsItAnyway ? hide(own) : [target, { enabled: false }]]);
}
