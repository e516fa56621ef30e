import { isInside, realPath } from "../../host/files.ts";
import { ABSENT } from "../../model/plan.ts";
import type { Target } from "../../model/target.ts";
import { whyNotASkill } from "../../sources/profile.ts";
import { toPortable } from "../../store/workspace.ts";
import { type Board, type Context, warn } from "../board.ts";
import { looksLikeReset } from "../gather.ts";
import { formerSites, linksFailIn, sitesOf } from "../places.ts";
import { type SkillLibrary, skillLibrary } from "./library.ts";
import { skillPlace } from "./place.ts";
import { holdsRepository, isEmpty, type Skill } from "./skill.ts";
import { Snapshots } from "./snapshots.ts";
import { warnOfVisibility } from "./visibility.ts";

export interface SkillBoard extends Board<Skill> {
  library: SkillLibrary;
}

/**
 * `looksEverywhere` adds the further folders that agents read, where only shared skills are ever managed.
 * `makesShared` is for a command that creates the shared folder if it is missing.
 */
export function skillBoard(context: Context, looksEverywhere = true, makesShared = false): SkillBoard {
  const { workspace, profile } = context;
  const mainDirs = new Set(profile.targets.flatMap(({ layout }) => layout.skills ? realPath(layout.skills.dir) : []));
  const sites = sitesOf(context, (target) => {
    if (!target.layout.skills) return [];
    const dirs = [
      realPath(target.layout.skills.dir),
      ...(looksEverywhere ? ownFolders(target) : []).filter((dir) => !mainDirs.has(dir)),
    ];
    return dirs.map((path, index) => ({ key: toPortable(workspace, path), path, isExtra: index > 0 }));
  });
  const library = skillLibrary(workspace, profile, (folder) => {
    const dir = profile.sources!.skills;
    return !workspace.kit && !profile.copies && !linksFailIn(context, toPortable(workspace, dir), dir) &&
      ![dir, workspace.backups, ...sites.map(({ path }) => path)].some((path) => isInside(path, folder));
  });
  if (makesShared && library.shared?.condition === "missing") library.shared.acceptsImports = !profile.project;
  const snapshots = library.shared?.acceptsImports ? new Snapshots(workspace, library.shared.key) : undefined;
  if (snapshots) settleVanished(context, library, snapshots);

  const places = [...sites, ...formerSites(context, "skill", sites)].map((site) => {
    const place = skillPlace(context, site, library);
    // An agent's other folders get nothing new, but a shared skill that is already there is kept in step.
    if (!mainDirs.has(site.path)) place.serves = (name) => place.names.has(name) && !profile.skills.has(name);
    return place;
  });

  const board: SkillBoard = {
    library,
    places,
    libraryOf: (other) => skillLibrary(workspace, other),
    finish() {
      warnOfVisibility(context);
      if (snapshots) tidyUp(context, library, snapshots);
    },
  };
  context.guards?.guardSkills(context, board);
  return board;
}

/** Further skill folders inside the agent's own home, where it may create skills. */
function ownFolders({ layout: { home, skills } }: Target): string[] {
  return (skills?.alsoReads ?? []).filter((dir) => home && isInside(home, dir)).map(realPath);
}

/**
 * Sets aside the snapshot of each skill that has gone from the shared folder. One that was emptied through a link is
 * put back instead, if so many were that it looks like a reset.
 */
function settleVanished(context: Context, library: SkillLibrary, snapshots: Snapshots): void {
  const vanished = snapshots.names().filter((name) => !library.items.get(name)?.shared && !library.invalid?.has(name));
  const emptied = vanished.filter((name) => library.strays.has(name) && isEmpty(library.strays.get(name)!.tree()));
  const isReset = looksLikeReset(snapshots.names().length, snapshots.names().length - emptied.length);
  const revived = new Set(isReset ? emptied : []);
  for (const name of vanished) {
    const snapshot = snapshots.get(name)!;
    if (!revived.has(name)) context.plan.steps.push(...library.setAside(name, snapshot, "library"));
    else {
      library.revive(name, snapshot);
      warn(context, `Skill "${name}" was emptied along with most others, so it is put back.`);
    }
  }
}

function tidyUp(context: Context, library: SkillLibrary, snapshots: Snapshots): void {
  const { steps } = context.plan;
  steps.push(...library.revivals.values());
  for (const [name, { path, tree, locations }] of library.strays) {
    if (!isEmpty(tree())) warn(context, `Skill "${name}" is left out: ${path} ${whyNotASkill(path)}.`);
    else if (snapshots.get(name) && locations()[0] === path && !holdsRepository(path)) {
      steps.push({ op: "put", path, before: tree().print, after: ABSENT });
    }
  }
  for (const name of new Set([...library.items.keys(), ...snapshots.names()])) {
    const item = library.items.get(name);
    if (!library.invalid?.has(name)) steps.push(...snapshots.update(name, item?.shared ? item.value : undefined));
  }
}
