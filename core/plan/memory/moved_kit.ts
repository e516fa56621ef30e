// Claude names a memory folder after its project's absolute path. When a kit's drive gets another letter or mount
// point, so do the projects on it, and their memory has to follow.

import { dirname, join } from "@std/path";
import { joinIndexes } from "../../formats/prose.ts";
import { listFolder, statOf } from "../../host/files.ts";
import { ABSENT } from "../../model/plan.ts";
import { attempt, Failure } from "../../model/problem.ts";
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
import { orConflict } from "./or_conflict.ts";

interface Move {
  before: string;
  now: string;
}

/** True if memory is being moved, or has yet to be, in which case sharing it waits for the next sync. */
export function followMovedKit(context: Context): boolean {
  const { ledger, plan, profile, workspace: { kit } } = context;
  const [steps, rows, records] = [plan.steps.length, plan.changes.length, ledger.changes.length];
  // The kit may also have moved within its drive. It comes last, so that it decides for the projects inside it.
  const moves = Object.entries({ root: rootOf(kit!), folder: kit! }).flatMap(([slot, now]) => {
    const before = ledger.slots("$kit")[slot]?.link;
    ledger.set(["$kit", slot], { link: now });
    return before === undefined || before === now ? [] : { before, now };
  });
  if (moves.length === 0) return false;

  for (const account of profile.targets.filter(({ layout }) => layout.memory)) {
    const row = { target: account.name, name: "projects", path: layoutOf(account).projectsDir };
    if (orConflict(context, row, () => follow(context, account, moves))) continue;
    // The old place is remembered, so that a later sync can still move every account's memory.
    plan.steps.length = steps;
    plan.changes.splice(rows, plan.changes.length - rows - 1);
    ledger.rollBack(records);
    return true;
  }
  return plan.steps.length > steps;
}

function follow(context: Context, account: Target, moves: Move[]): void {
  const projects = memoryFolders([account]);
  const renames = moves.flatMap(({ before, now }) => renamesIn(account, [...projects.keys()], before, now));
  for (const [project, renamed] of new Map(renames)) {
    const [folder] = projects.get(project)!;
    if (renamed !== project && folder.real && !folder.isLink) move(context, account, folder, renamed);
  }
}

/**
 * The old and new name of each project that is in the folder `now`, which used to be `before`. Names alone would not
 * do: that of the host's `/media/stick-2/app` starts like those of the projects on `/media/stick`.
 */
function renamesIn(account: Target, projects: string[], before: string, now: string): [string, string][] {
  const { projectName } = layoutOf(account);
  const own: [string, string][] = projects.includes(projectName(before))
    ? [[projectName(before), projectName(now)]]
    : [];
  // Not `join`: the old path may be another system's.
  const inside = before.replace(/[\\/]?$/, "/");
  const stem = projectName(inside);
  // A long name is shortened, and then no longer starts like the names of the projects below it.
  const isShortened = !projectName(`${inside}x`).startsWith(stem);
  const below = projects.filter((project) => isShortened || project.startsWith(stem));
  if (below.length === 0) return own;
  const entries = attempt(() => listFolder(now) ?? []);
  const folders = entries instanceof Failure ? [] : entries.filter(({ isDirectory }) => isDirectory);
  return [...own, ...folders.flatMap(({ name }) => renamesIn(account, below, inside + name, join(now, name)))];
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
