import { join } from "@std/path";
import { modeOf } from "../../host/copy.ts";
import { foldsCase, isInside, lstatOf, realPath } from "../../host/files.ts";
import { filesOf } from "../../host/tree.ts";
import type { Step } from "../../model/plan.ts";
import { isExecutable, type Skill } from "../../plan/skills/skill.ts";

/** A replaced file keeps its mode, so a script that has become executable in `next` would not be. This sees to it. */
export function carryModes(steps: Step[], old: Skill, next: Skill): void {
  const [before, after] = [filesOf(old.tree()), filesOf(next.tree())];
  for (const file of next.executables().filter((file) => before.has(file))) {
    const [path, copyOf] = [join(realPath(old.path), file), join(next.from, file)];
    // On a drive without modes, this would be due every time.
    if (isExecutable(path) || !lstatOf(path)?.isFile || (Deno.build.os === "linux" && foldsCase(old.path))) continue;
    const content = { copyOf, links: "follow", mode: modeOf(path) | (modeOf(path) & 0o444) >> 2 } as const;
    const step = steps.find((step) => isInside(step.path, path));
    if (!step) steps.push({ op: "put", path, before: before.get(file)!, after: after.get(file)!, content });
    else if (step.op === "put" && step.path === path) step.content = content;
  }
}
