// Fingerprints and pins leave modes out, so a file that has become executable has to be looked for.

import { join } from "@std/path";
import { modeOf } from "../../host/copy.ts";
import { foldsCase, isInside, lstatOf, realPath } from "../../host/files.ts";
import { filesOf } from "../../host/tree.ts";
import type { Step } from "../../model/plan.ts";
import { isExecutable, type Skill } from "../../plan/skills/skill.ts";

/** The files of `old` that only `next` has as executable. */
export function newlyExecutable(old: Skill, next: Skill): string[] {
  const known = filesOf(old.tree());
  const files = next.executables().filter((file) => {
    const path = join(old.path, file);
    return known.has(file) && lstatOf(path)?.isFile && !isExecutable(path);
  });
  // On a drive without modes, they would be due every time.
  return files.length > 0 && Deno.build.os === "linux" && foldsCase(old.path) ? [] : files;
}

/** A replaced file keeps its mode. This amends the steps that turn `old` into `next`, so that it gains the new one. */
export function carryModes(steps: Step[], old: Skill, next: Skill): void {
  const [before, after] = [filesOf(old.tree()), filesOf(next.tree())];
  for (const file of newlyExecutable(old, next)) {
    const [path, copyOf] = [join(realPath(old.path), file), join(next.from, file)];
    const content = { copyOf, links: "follow", mode: modeOf(path) | (modeOf(path) & 0o444) >> 2 } as const;
    const step = steps.find((step) => isInside(step.path, path));
    if (!step) steps.push({ op: "put", path, before: before.get(file)!, after: after.get(file)!, content });
    else if (step.op === "put" && step.path === path) step.content = content;
  }
}
