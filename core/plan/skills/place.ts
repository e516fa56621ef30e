import {
  child,
  foldsCase,
  isInside,
  linkText,
  listUnsorted,
  realPath,
  refuseDangling,
  refuseReadOnly,
  statOf,
} from "../../host/files.ts";
import { filesOf, linkPrint, printAt, type Tree } from "../../host/tree.ts";
import { memoize, once } from "../../model/memo.ts";
import { join, resolve } from "../../model/paths.ts";
import { ABSENT, type Print, type Step } from "../../model/plan.ts";
import { attempt, Failure } from "../../model/problem.ts";
import { refuseTooMany } from "../../sources/manifest.ts";
import { type Context, type Place, SOURCE_ITSELF } from "../board.ts";
import { OFF, SILENT } from "../decide.ts";
import { linksFailIn, type Site } from "../places.ts";
import { linkTextFor, type SkillLibrary } from "./library.ts";
import {
  foldName,
  holdsRepository,
  isEmpty,
  isExecutable,
  isSkill,
  type Skill,
  skillAt,
  whyUnstorable,
} from "./skill.ts";

/** One folder of skills, which holds a link or a copy for each. */
export function skillPlace(
  context: Context,
  site: Site & { path: string; isExtra?: boolean },
  library: SkillLibrary,
): Place<Skill> {
  const { workspace, ledger, profile } = context;
  const { os } = workspace.environment;
  const dir = site.path;
  const listing = attempt(() => {
    const found = listUnsorted(dir);
    if (found) refuseTooMany(found.length, "skills", dir);
    else if (!site.isExtra) refuseDangling(dir);
    return found;
  });
  const entries = new Map<string, { isDirectory: boolean; isSymlink: boolean; link: string | undefined }>();
  (listing instanceof Failure ? undefined : listing)?.forEach(({ name, isDirectory, isSymlink }) => {
    if (name[0] !== ".") entries.set(name, { isDirectory, isSymlink, link: undefined });
  });
  const copies = profile.copies || site.targets.some(({ layout }) => layout.skills?.copy) ||
    linksFailIn(context, site.key, dir);
  const linkFor = (skill: Skill): string => linkTextFor(workspace, profile, dir, skill.path);
  const skillHere = memoize((name: string) => {
    const [path, source] = [child(dir, name), library.items.get(name)?.value];
    const isLinkToSource = source && source.from === source.path && linkAt(name) === linkFor(source);
    return isLinkToSource ? skillAt(path, path, source.tree) : skillAt(path);
  });
  function linkAt(name: string): string | undefined {
    const entry = entries.get(name);
    return entry?.isSymlink ? entry.link ??= linkText(child(dir, name)) : undefined;
  }
  const checkWritable = once(() => refuseReadOnly(dir));
  const twins = once(() => Map.groupBy(new Set([...library.items.keys(), ...entries.keys()]), foldName));
  /** A copy of ours may have become the source of a skill with another name. */
  const sources = once(() => new Set([...profile.skills.values()].map(({ path }) => realPath(path))));
  const folds = once(() => foldsCase(dir));

  /** A copy of ours that has been emptied counts as deleted. */
  const wasEmptied = (name: string): boolean =>
    ledger.slots(site.key)[name]?.base !== undefined && attempt(() => isEmpty(skillHere(name).tree())) === true;
  const names = new Set([...entries.keys()].sort());
  entries.forEach(({ isDirectory }, name) => isDirectory && wasEmptied(name) && names.delete(name));

  function leadsTo(name: string, skill: Skill): boolean {
    const link = linkAt(name);
    return link !== undefined &&
      (link === linkFor(skill) || realPath(resolve(dir, link)) === skill.locations()[0]);
  }

  function isSource(name: string, skill: Skill): boolean {
    const path = child(dir, name);
    if (skill.locations().includes(path)) return true;
    const [source] = skill.locations();
    if (!isInside(path, source) && !isInside(source, path)) return false;
    const message = `this place and the skill's source, ${source}, lie inside each other`;
    throw new Failure({ code: "nested", where: path, message, remedy: "Move the source, or rename the skill." });
  }

  function refuseUnstorable(name: string, skill: Skill): void {
    const twin = twins().get(foldName(name))?.find((other) => other !== name);
    const message = twin && !entries.has(name) && folds()
      ? `this drive takes "${name}" and "${twin}" for the same name`
      : whyUnstorable(dir, os, name, copies ? skill.tree() : undefined);
    if (message) throw new Failure({ code: "unstorable", message, remedy: `Rename it in ${skill.path}.` });
  }

  function put(name: string, after: Print, content?: (Step & { op: "put" })["content"]): Step[] {
    checkWritable();
    const path = child(dir, name);
    const entry = entries.get(name);
    const isRepository = entry?.isDirectory && holdsRepository(path);
    const kept = isRepository ? library.setAside(name, skillHere(name), (site.targets[0] ?? site.model).name) : [];
    const before = !entry ? ABSENT : entry.isDirectory ? skillHere(name).tree().print : printAt(path);
    return [...kept, { op: "put", path, before, after, content }];
  }

  const treeHere = (name: string): Tree | undefined =>
    entries.get(name)?.isDirectory || statOf(child(dir, name))?.isDirectory ? skillHere(name).tree() : undefined;

  return {
    key: site.key,
    targets: site.targets,
    agent: site.model.adapter.id,
    twoWay: !profile.project,
    problem: listing instanceof Failure ? listing.problems[0] : undefined,
    names,
    isGone: listing === undefined,
    pathOf: (name) => child(dir, name),

    // Only a copy or a shared skill is judged by content. Any other link is right as long as it leads to the source.
    want: (_name, skill, shared) => copies || shared ? skill.tree().print : library.sourcePrint(skill.path),

    observe({ name, base, record }, skill, want) {
      const isWanted = want !== OFF && want !== SILENT;
      const isLinked = skill && linkAt(name) === linkFor(skill);
      if (isLinked && isWanted) return want;
      if (skill && !isLinked && isSource(name, skill)) return SOURCE_ITSELF;
      if (!names.has(name)) return ABSENT;
      if (!isWanted && entries.get(name)!.isDirectory && sources().has(child(dir, name))) return SOURCE_ITSELF;
      if (skill && isWanted && leadsTo(name, skill)) return want;
      if (base !== undefined && record?.link !== undefined && linkAt(name) === record.link) return base;
      const tree = treeHere(name);
      if (!tree) return printAt(child(dir, name));
      const asSource = isWanted ? want : base;
      return asSource?.startsWith("source:") && tree.print === skill?.tree().print ? asSource : tree.print;
    },

    read(name) {
      const tree = treeHere(name);
      return tree && isSkill(tree) ? skillHere(name) : { unsupported: "it is not a folder with a SKILL.md" };
    },

    whyHeld(name, skill) {
      const twin = library.twinOf(name);
      if (twin && foldsCase(library.dir!)) return `the shared folder's drive takes it for "${twin}"`;
      return whyUnstorable(library.dir!, os, name, skill.tree());
    },

    needsRewrite(name, skill) {
      if (!copies) return !leadsTo(name, skill);
      if (linkAt(name) !== undefined) return true;
      // Drives that ignore case have no modes either, or show every file as executable.
      return skill.executables().some((file) => !isExecutable(join(dir, name, file))) && !folds() &&
        !foldsCase(skill.from);
    },

    write(name, skill) {
      refuseUnstorable(name, skill);
      if (copies) return put(name, skill.tree().print, { copyOf: skill.from, links: "follow" });
      return put(name, linkPrint(linkFor(skill)), { link: linkFor(skill) });
    },

    remove: (name) => entries.has(name) ? put(name, ABSENT) : [],

    notes: (name, skill, written) => ({ link: !written ? linkAt(name) : copies ? undefined : linkFor(skill) }),

    preview: (name, skill) => ({ agent: listFiles(treeHere(name)), library: listFiles(skill?.tree()) }),
  };
}

function listFiles(tree: Tree | undefined): string[] {
  return tree ? [...filesOf(tree)].map(([file, print]) => `${file} (${print.slice(-7)})`) : [];
}
