// Claude names a memory folder after its project's absolute path. When a kit's drive gets another letter or mount
// point, so do the projects on it, and their memory has to follow.

import { dirname, join } from "@std/path";
import { joinIndexes } from "../../formats/prose.ts";
import { statOf } from "../../host/files.ts";
import { ABSENT } from "../../model/plan.ts";
import type { Target } from "../../model/target.ts";
import type { Context } from "../board.ts";
import {
  layoutOf,
  type MemoryFolder,
  memoryFolders,
  openFolder,
  putFile,
  setFileAside,
  textFile,
  textOf,
} from "./folders.ts";

/** True if memory is being moved, in which case sharing it waits for the next sync. */
export function followMovedKit(context: Context): boolean {
  const { ledger, plan, profile, workspace: { kit } } = context;
  const [now, before] = [rootOf(kit!), ledger.slots("$kit").root?.link];
  ledger.set(["$kit", "root"], { link: now });
  if (before === undefined || before === now) return false;

  const steps = plan.steps.length;
  for (const account of profile.targets.filter(({ layout }) => layout.memory)) {
    const { projectName } = layoutOf(account);
    const [from, to] = [before, now].map((root) => projectName(join(root, "x")).slice(0, -1));
    for (const [project, [folder]] of memoryFolders([account])) {
      const isOnDrive = `${project}-`.startsWith(from) && !(to.length > from.length && `${project}-`.startsWith(to));
      if (isOnDrive && folder.real && !folder.isLink) {
        move(context, account, folder, `${to}${`${project}-`.slice(from.length)}`.slice(0, -1));
      }
    }
  }
  return plan.steps.length > steps;
}

/** The drive's root if the kit is on a drive of its own, and otherwise the kit itself. */
function rootOf(kit: string): string {
  const deviceOf = (path: string): number | undefined => statOf(path)?.dev;
  let root = kit;
  while (dirname(root) !== root && deviceOf(dirname(root)) === deviceOf(kit)) root = dirname(root);
  return root === "/" || /^C:\\$/i.test(root) ? kit : root;
}

function move(context: Context, account: Target, old: MemoryFolder, project: string): void {
  const { steps, changes } = context.plan;
  const { projectsDir, folder, index } = layoutOf(account);
  const next = openFolder(account, join(projectsDir, project, folder), true);
  if (old.files().size === 0) return;
  for (const [name, file] of old.files()) {
    const there = next.files().get(name);
    if (!there) steps.push(...putFile(next, name, file));
    else if (name === index) steps.push(...putFile(next, name, textFile(joinIndexes(textOf(there), textOf(file)))));
    else if (there.print !== file.print) steps.push(setFileAside(context, `${project}/${name}`, file, account.name));
  }
  steps.push({ op: "put", path: old.path, before: old.tree().print, after: ABSENT });
  const reason = "the kit has moved, and this project with it";
  changes.push({ target: account.name, kind: "memory", name: project, status: "update", path: next.path, reason });
}
