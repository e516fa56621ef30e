import { join } from "@std/path";
import { isInside, lstatOf, realPath } from "../../host/files.ts";
import { ABSENT } from "../../model/plan.ts";
import type { Target } from "../../model/target.ts";
import { whyNotASkill } from "../../sources/profile.ts";
import { toPortable } from "../../store/workspace.ts";
import { type Board, type Context, warn } from "../board.ts";
import { looksLikeReset } from "../gather.ts";
import { formerSites, linksFailIn, sitesOf } from "../places.ts";
import { type SkillLibrary, skillLibrary } from "./library.ts";
import { skillPlace } from "./place.ts";
import { isEmpty, type Skill, skillAt } from "./skill.ts";
import { Snapshots } from "./snapshots.ts";
import { warnOfVisibility } from "./visibility.ts";

export interface SkillBoard extends Board<Skill> {
  library: SkillLibrary;
}

export function skillBoard(context: Context): SkillBoard {
  const { workspace, profile } = context;
  const mainDirs = new Set(profile.targets.flatMap(({ layout }) => layout.skills ? realPath(layout.skills.dir) : []));
  const sites = sitesOf(context, (target) => {
    if (!target.layout.skills) return [];
    const dirs = [realPath(target.layout.skills.dir), ...ownFolders(target).filter((dir) => !mainDirs.has(dir))];
    return dirs.map((path) => ({ key: toPortable(workspace, path), path }));
  });
  const library = skillLibrary(workspace, profile, (folder) => {
    const dir = join(profile.shared!, "skills");
    return !workspace.kit && !profile.copies && !linksFailIn(context, toPortable(workspace, dir), dir) &&
      ![dir, workspace.backups, ...sites.map(({ path }) => path)].some((path) => isInside(path, folder));
  });
  const snapshots = library.shared?.acceptsImports ? new Snapshots(workspace, library.shared.key) : undefined;
  if (snapshots) settleEmptied(context, library, snapshots);

  const places = [...sites, ...formerSites(context, "skill", sites)].map((site) => {
    const place = skillPlace(context, site, library);
    // An agent's other folders get nothing new, but a shared skill that is already there is kept in step.
    if (!mainDirs.has(site.path)) place.serves = (name) => place.names.has(name) && !profile.skills.has(name);
    return place;
  });

  return {
    library,
    places,
    libraryOf: (other) => skillLibrary(workspace, other),
    finish() {
      warnOfVisibility(context);
      for (const [name, { path, tree }] of library.strays) {
        if (!isEmpty(tree())) warn(context, `Skill "${name}" is left out: ${path} ${whyNotASkill(path)}.`);
      }
      if (snapshots) refreshSnapshots(context, library, snapshots);
    },
  };
}

/** Further skill folders inside the agent's own home, where it may create skills. */
function ownFolders({ layout: { home, skills } }: Target): string[] {
  return (skills?.alsoReads ?? []).filter((dir) => home && isInside(home, dir) && lstatOf(dir)).map(realPath);
}

/** A source emptied through a link was deleted in an agent, unless so many were that it looks like a reset. */
function settleEmptied(context: Context, library: SkillLibrary, snapshots: Snapshots): void {
  const emptied = [...library.strays].filter(([name, skill]) => snapshots.get(name) && isEmpty(skill.tree()));
  const isReset = looksLikeReset(snapshots.names().length, snapshots.names().length - emptied.length);
  for (const [name, { path, tree, locations }] of emptied) {
    const [real] = locations();
    const snapshot = snapshots.get(name)!;
    if (isReset) {
      const content = { copyOf: snapshot.from, links: "follow" } as const;
      context.plan.steps.push({ op: "put", path: real, before: tree().print, after: snapshot.tree().print, content });
      library.items.set(name, { value: skillAt(path, snapshot.from, snapshot.tree), shared: true });
      warn(context, `Skill "${name}" was emptied along with most others, so it is put back.`);
    } else if (real === path) context.plan.steps.push({ op: "put", path, before: tree().print, after: ABSENT });
    if (isReset || real === path) library.strays.delete(name);
  }
}

function refreshSnapshots({ plan }: Context, library: SkillLibrary, snapshots: Snapshots): void {
  for (const name of new Set([...library.items.keys(), ...snapshots.names()])) {
    if (library.invalid?.has(name)) continue;
    const item = library.items.get(name);
    const skill = item?.shared ? item.value : undefined;
    const last = skill || library.keptAside.has(name) ? undefined : snapshots.get(name);
    if (last) plan.steps.push(...library.setAside(name, last, "library"));
    plan.steps.push(...snapshots.update(name, skill));
  }
}
