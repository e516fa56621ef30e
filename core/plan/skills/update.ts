// Turning one version of a skill into another, file by file, so that its links, modes and `.git` stay as they are.

import { modeOf } from "../../host/copy.ts";
import { child, foldsCase, isInside, lstatOf, realPath, refuseReadOnly } from "../../host/files.ts";
import { filesOf, printAt, type Tree } from "../../host/tree.ts";
import { join } from "../../model/paths.ts";
import { ABSENT, type Step } from "../../model/plan.ts";
import { foldName, isExecutable, type Skill } from "./skill.ts";

const PLAIN_FILE = 0o644;

/** The files of `old` that only `next` has as executable. Fingerprints leave that out. */
export function newlyExecutable(old: Skill, next: Skill): string[] {
  const known = filesOf(old.tree());
  const files = next.executables().filter((file) => {
    const path = join(old.path, file);
    return known.has(file) && lstatOf(path)?.isFile && !isExecutable(path);
  });
  if (files.length === 0) return files;
  // A drive without modes would never keep the bit.
  return lostModes(old, next) || (Deno.build.os === "linux" && foldsCase(old.path)) ? [] : files;
}

/** A drive without modes shows every file as executable, and so does a copy that came off one. */
function lostModes(old: Skill, next: Skill): boolean {
  const { size } = filesOf(next.tree());
  return next.executables().length === size &&
    (foldsCase(next.from) || (size > 1 && !isExecutable(join(old.path, "SKILL.md"))));
}

export function updateSteps(old: Skill, next: Skill): Step[] {
  const gains = newlyExecutable(old, next).map((file) => join(next.from, file));
  const hasModes = !lostModes(old, next);

  function visit(path: string, before: Tree | undefined, from: string, after: Tree | undefined): Step[] {
    if (before?.print === after?.print && !gains.some((file) => isInside(from, file))) return [];
    const names = new Set([...before?.children?.keys() ?? [], ...after?.children?.keys() ?? []]);
    const changesCase = new Set([...names].map(foldName)).size < names.size;
    if (before?.children && after?.children && !changesCase) {
      const real = realPath(path);
      return [...names].flatMap((name) =>
        visit(child(real, name), before.children!.get(name), child(from, name), after.children!.get(name))
      );
    }
    const target = before && after && lstatOf(path)?.isSymlink ? realPath(path) : path;
    refuseReadOnly(target);
    const isOverwrite = before && !before.children && !after?.children;
    const usual = hasModes ? undefined : isOverwrite ? modeOf(path) : PLAIN_FILE;
    // Whoever may read it may now run it.
    const mode = gains.includes(from) ? modeOf(path) | (modeOf(path) & 0o444) >> 2 : usual;
    const content = after && { copyOf: from, links: "follow", mode } as const;
    return [{ op: "put", path: target, before: printAt(target), after: after?.print ?? ABSENT, content }];
  }
  return visit(realPath(old.path), old.tree(), next.from, next.tree());
}
