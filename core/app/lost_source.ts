// Restoring a skill whose folder the profile names. Until that folder is back, the profile cannot be opened.

import { basename, dirname, join, resolve } from "@std/path";
import { expandPath } from "../host/environment.ts";
import { linkText, lstatOf, realPath, refuseReadOnly } from "../host/files.ts";
import { printAt } from "../host/tree.ts";
import { ABSENT, emptyPlan, type Plan } from "../model/plan.ts";
import { Failure } from "../model/problem.ts";
import { holdsRepository, isEmpty, skillAt } from "../plan/skills/skill.ts";
import { Snapshots } from "../plan/skills/snapshots.ts";
import type { Manifest } from "../sources/manifest.ts";
import { profilesOf, whyNotASkill } from "../sources/profile.ts";
import { archiveStep, listSetAside, PROJECT_MARK, type SetAside, setAsidePath } from "../store/archive.ts";
import { toPortable, type Workspace } from "../store/workspace.ts";
import { matcherFor } from "./item_name.ts";

/** A `path` of the profile that leads to no skill. */
export interface LostSource {
  /** What the skill is called in the shared folder, if it was there, and in the profile. */
  names: string[];
  folder: string;
  /** The profile's shared folder, if the skill was there. */
  shared?: string;
}

export type SavedSkill = Pick<SetAside, "from" | "path">;

export function lostSources(workspace: Workspace, manifest: Manifest, profile: string): LostSource[] {
  const data = profilesOf(manifest)[profile];
  const pathOf = (written: string): string => realPath(expandPath(workspace.environment, workspace.dir, written));
  const shared = data.shared && pathOf(data.shared);
  return [data, ...Object.values(data.overrides ?? {})]
    .flatMap(({ skills = {} }) => Object.entries(skills))
    .flatMap(([name, { path, enabled }]): LostSource | [] => {
      if (!path || enabled === false || !whyNotASkill(pathOf(path))) return [];
      const folder = behindDeadLink(pathOf(path));
      const wasShared = shared && dirname(folder) === realPath(join(shared, "skills"));
      return wasShared ? { names: [basename(folder), name], folder, shared } : { names: [name], folder };
    });
}

function behindDeadLink(path: string): string {
  return lstatOf(path)?.isSymlink ? realPath(resolve(dirname(path), linkText(path)!)) : path;
}

/** The version of a lost skill that `written`, a name or an id, asks for. */
export function savedVersion(workspace: Workspace, source: LostSource, written: string): SavedSkill | undefined {
  const { names, shared } = source;
  const isNamed = names.some((name) => matcherFor(written)({ kind: "skill", name }));
  // No sync could run since the deletion, so a snapshot is newer than anything that is set aside.
  const snapshot = isNamed && shared && new Snapshots(workspace, toPortable(workspace, shared)).get(names[0]);
  if (snapshot) return { from: "library", path: snapshot.path };
  return listSetAside(workspace).find(({ id, kind, name, from }) =>
    kind === "skill" && names.includes(name) && !from.includes(PROJECT_MARK) && (isNamed || id === written)
  );
}

/** Fills the folder again. What is left in it is set aside. */
export function planRefill(workspace: Workspace, profile: string, source: LostSource, saved: SavedSkill): Plan {
  const { names: [name], folder: path } = source;
  const before = printAt(path);
  const isFolder = before.startsWith("folder:");
  if (isFolder ? holdsRepository(path) : before !== ABSENT) {
    const message = isFolder ? "it holds a git repository, so it is not replaced" : "it is not a folder";
    throw new Failure({ code: "in-the-way", where: path, message, remedy: `The skill is saved in ${saved.path}` });
  }
  refuseReadOnly(dirname(path));
  const plan = emptyPlan(profile);
  if (isFolder && !isEmpty(skillAt(path).tree())) {
    const remains = { copyOf: path, links: "reaim" } as const;
    plan.steps.push(archiveStep(setAsidePath(workspace, "skill", name, "library"), remains, before));
  }
  const content = { copyOf: saved.path, links: "reaim" } as const;
  plan.steps.push({ op: "put", path, before, after: skillAt(saved.path).tree().print, content });
  plan.changes.push({ target: "library", kind: "skill", name, status: "add", path });
  return plan;
}
