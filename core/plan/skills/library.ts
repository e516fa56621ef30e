import { relative } from "@std/path";
import { child, isInside, listFolder, realPath, refuseDangling, refuseReadOnly, statOf } from "../../host/files.ts";
import { linkPrint, printAt } from "../../host/tree.ts";
import { memoize, once } from "../../model/memo.ts";
import { dirname } from "../../model/paths.ts";
import { ABSENT, type Print, type Step } from "../../model/plan.ts";
import { attempt, Failure, type Problem } from "../../model/problem.ts";
import { problemAt, refuseTooMany } from "../../sources/manifest.ts";
import type { Profile } from "../../sources/profile.ts";
import { archiveStep, setAsidePath } from "../../store/archive.ts";
import { toPortable, type Workspace } from "../../store/workspace.ts";
import type { Item, Library } from "../board.ts";
import { credentialInSkill } from "../credentials_in_files.ts";
import { OFF } from "../decide.ts";
import { sharedSource } from "../places.ts";
import { noSharedFolder } from "../servers/library.ts";
import { foldName, isEmpty, isSkill, type Skill, skillAt } from "./skill.ts";
import { updateSteps } from "./update.ts";

export interface SkillLibrary extends Library<Skill> {
  /** The shared skills folder. */
  dir?: string;
  /** Folders in it that have no SKILL.md. */
  strays: Map<string, Skill>;
  /** Another of its skills whose name differs only in case. */
  twinOf(name: string): string | undefined;
  /** Fills an emptied folder again, unless something else is stored there in the same run. */
  revive(name: string, snapshot: Skill): void;
  revivals: Map<string, Step>;
  /** The fingerprint of a link, which is where its source is. */
  sourcePrint(path: string): Print;
}

/** The profile's skills, and below them those of the shared folder. */
export function skillLibrary(
  workspace: Workspace,
  profile: Profile,
  mayLinkTo: (folder: string) => boolean = () => false,
): SkillLibrary {
  const dir = profile.sources && realPath(profile.sources.skills);
  const items = new Map<string, Item<Skill>>();
  const invalid = new Map<string, Problem>();
  const strays = new Map<string, Skill>();
  const revivals = new Map<string, Step>();
  const listing = dir ? attempt(() => listShared(dir)) : undefined;

  for (const { name, isSymlink, isDirectory } of listing instanceof Failure ? [] : listing ?? []) {
    if (name.startsWith(".") || profile.skills.has(name)) continue;
    const skill = skillAt(child(dir!, name));
    const failure = attempt(() => {
      if (isSymlink) refuseDangling(skill.path);
      if (!isDirectory && !statOf(skill.path)?.isDirectory) return;
      if (isSkill(skill.tree())) items.set(name, { value: skill, shared: true });
      else strays.set(name, skill);
    });
    if (failure) invalid.set(name, failure.problems[0]);
  }
  profile.skills.forEach(({ path }, name) => items.set(name, { value: skillAt(path), shared: false }));
  const byPath = new Map<string, Skill>();
  const spellings = once(() => Map.groupBy([...items.keys(), ...strays.keys()], foldName));

  function addToShared(path: string, skill: Skill): Step {
    refuseReadOnly(path);
    const real = realPath(skill.from);
    // A link to a folder of the user's stays a link to it, so that it keeps following that folder.
    if (real !== skill.from && mayLinkTo(real)) {
      const link = linkTextFor(workspace, profile, dirname(path), real);
      return { op: "put", path, before: ABSENT, after: linkPrint(link), content: { link } };
    }
    return { op: "put", path, before: ABSENT, after: skill.tree().print, content: { copyOf: real, links: "reaim" } };
  }

  const library: SkillLibrary = {
    kind: "skill",
    dir,
    items,
    invalid,
    strays,
    revivals,
    keepsSnapshots: true,
    extraNames: [...profile.skillOverrides.values()].flatMap((overrides) => [...overrides.keys()]),
    shared: sharedSource(workspace, profile, listing instanceof Failure ? listing : listing !== undefined),
    print: (skill) => skill.tree().print,
    sourcePrint: memoize((path: string) => `source:${toPortable(workspace, path)}`),
    credentialIn: credentialInSkill,

    forTarget(name, target, value) {
      const override = profile.skillOverrides.get(target)?.get(name);
      const path = override?.path;
      if (!value && !path) return undefined;
      if ((override?.enabled ?? profile.skills.get(name)?.enabled) === false) return OFF;
      if (path && !byPath.has(path)) byPath.set(path, skillAt(path));
      return path ? byPath.get(path) : value;
    },

    twinOf: (name) => spellings().get(foldName(name))?.find((other) => other !== name && items.has(other)),

    revive(name, { from, tree }) {
      const { path, locations, tree: emptied } = strays.get(name)!;
      const content = { copyOf: from, links: "follow" } as const;
      revivals.set(name, { op: "put", path: locations()[0], before: emptied().print, after: tree().print, content });
      items.set(name, { value: skillAt(path, from, tree), shared: true });
      strays.delete(name);
    },

    store(name, skill, target = "") {
      const item = items.get(name);
      const own = library.forTarget(name, target, item?.value);
      const known = typeof own === "object" ? own : item?.value ?? strays.get(name);
      const old = revivals.delete(name) ? skillAt(known!.path) : known;
      const shared = item?.shared ?? true;
      if (!old && !dir) throw noSharedFolder(profile);
      const path = old?.path ?? child(dir!, name);
      if (!skill) {
        const at = ["setup", "profiles", profile.name, "skills", name];
        if (!shared) throw new Failure(problemAt(profile.manifest, at, "is part of the profile", "Remove it there."));
        refuseReadOnly(dirname(path));
        return { steps: [{ op: "put", path, before: printAt(path), after: ABSENT }] };
      }
      spellings().set(foldName(name), [...spellings().get(foldName(name)) ?? [], name]);
      const stray = strays.get(name);
      const steps = stray && !isEmpty(stray.tree()) ? library.setAside(name, stray, "library") : [];
      strays.delete(name);
      steps.push(...old ? updateSteps(old, skill) : [addToShared(path, skill)]);
      const value = skillAt(path, skill.from, skill.tree);
      if (!byPath.has(path)) return { steps, item: { value, shared } };
      byPath.set(path, value);
      return { steps, item };
    },

    setAside(name, skill, from) {
      const content = { copyOf: realPath(skill.from), links: "reaim" } as const;
      return [archiveStep(setAsidePath(workspace, "skill", name, from, profile.project), content, skill.tree().print)];
    },
  };
  return library;
}

function listShared(dir: string): Deno.DirEntry[] | undefined {
  const entries = listFolder(dir);
  if (entries) refuseTooMany(entries.length, "skills", dir);
  else refuseDangling(dir);
  return entries;
}

/** What a link in `folder` says. Inside a kit or a project links are relative, since the whole may be moved. */
export function linkTextFor(workspace: Workspace, { project }: Profile, folder: string, target: string): string {
  const root = project ?? workspace.kit;
  return root && isInside(root, folder) && isInside(root, target) ? relative(folder, target) : target;
}
