import { foldsCase, lstatOf, realPath, statOf } from "../../host/files.ts";
import { filesOf, readFolder, type Tree } from "../../host/tree.ts";
import type { Os } from "../../model/adapter.ts";
import { once } from "../../model/memo.ts";
import { basename, dirname, join } from "../../model/paths.ts";

/** A skill's folder. Nothing is read until it is needed, so a linked skill costs no reads. */
export interface Skill {
  /** Where links to it point. */
  path: string;
  /** Where its content is now. That is not `path` while it is on its way there. */
  from: string;
  tree(): Tree;
  /** The places that `path` names: with all links resolved, and with all but the last. */
  locations(): string[];
  executables(): string[];
}

export function skillAt(path: string, from = path, tree = once(() => readFolder(from))): Skill {
  let locations: string[] | undefined;
  let executables: string[] | undefined;
  return {
    path,
    from,
    tree,
    locations: () => locations ??= [realPath(path), join(realPath(dirname(path)), basename(path))],
    executables: () => executables ??= [...filesOf(tree()).keys()].filter((file) => isExecutable(join(from, file))),
  };
}

export function isExecutable(path: string): boolean {
  return ((statOf(path)?.mode ?? 0) & 0o100) !== 0;
}

/** Fingerprints and snapshots leave a repository out, so this may be the only copy of its history. */
export function holdsRepository(folder: string): boolean {
  return lstatOf(join(folder, ".git")) !== undefined;
}

export function isSkill(tree: Tree): boolean {
  return tree.children?.get("SKILL.md")?.print.startsWith("file:") === true;
}

export function isEmpty(tree: Tree): boolean {
  return tree.children !== undefined && [...tree.children.values()].every(isEmpty);
}

// deno-lint-ignore no-control-regex
const ILLEGAL_ON_FAT = /[\x00-\x1f:?*"<>|\\]|[. ]$/;

export function foldName(name: string): string {
  return name.toLowerCase();
}

/** Why the drive that holds `folder` could not store a tree under `name`. It is asked only about odd names. */
export function whyUnstorable(folder: string, os: Os, name: string, tree?: Tree): string | undefined {
  const odd = oddNames(new Map([[name, tree ?? { print: "" }]]), "");
  // A Mac's own drive ignores case too, but takes any character.
  const flaw = odd.find(({ isClash }) => isClash || os !== "darwin");
  return flaw && foldsCase(folder) ? `the drive that holds ${folder} cannot store ${flaw.what}` : undefined;
}

function oddNames(children: Map<string, Tree>, prefix: string): { what: string; isClash: boolean }[] {
  const seen = new Map<string, string>();
  return [...children].flatMap(([name, node]) => {
    const twin = seen.get(foldName(name));
    seen.set(foldName(name), name);
    if (twin) return { what: `both "${prefix}${twin}" and "${prefix}${name}"`, isClash: true };
    if (ILLEGAL_ON_FAT.test(name)) return { what: `the name ${JSON.stringify(prefix + name)}`, isClash: false };
    return node.children ? oddNames(node.children, `${prefix}${name}/`) : [];
  });
}
