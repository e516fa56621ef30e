// One transaction across all files. Everything that needs disk space happens first, beside the destinations; then
// come only renames, and the rename of the state file commits them all.

import { loadConfig } from "../host/config_file.ts";
import { copy, modeOf } from "../host/copy.ts";
import { atOneMoment, isInside, lstatOf, readText, realPath } from "../host/files.ts";
import { releaseAgentLock, takeAgentLock } from "../host/locks.ts";
import { filePrint, printAt } from "../host/tree.ts";
import {
  createFile,
  createFolder,
  createLink,
  ensurePrivateFolder,
  flushFolder,
  PRIVATE_FILE,
  PRIVATE_FOLDER,
  remove,
  rename,
  replaceFile,
  sameAccessAs,
} from "../host/write.ts";
import { dirname } from "../model/paths.ts";
import { ABSENT, type EditStep, isPending, type Plan, type PutStep, type Step } from "../model/plan.ts";
import { attempt, Failure, Stale } from "../model/problem.ts";
import {
  filesOfStep,
  type Journal,
  JOURNAL_VERSION,
  type JournalStep,
  nextId,
  openJournal,
  setPhase,
  type StepFiles,
} from "../store/journal.ts";
import type { Ledger } from "../store/ledger.ts";
import type { Workspace } from "../store/workspace.ts";
import { editedText } from "./edit.ts";
import { recover, stagedStatePath } from "./recover.ts";
import { isNewLink } from "./swap_back.ts";

/** Carries out a plan wholly or not at all. The caller holds the workspace's lock. */
export function applyPlan(workspace: Workspace, ledger: Ledger, plan: Plan, command: string): void {
  const steps = inOrder(plan.steps);
  const time = new Date().toISOString();
  if (steps.some(({ path }) => isInside(workspace.conflicts, path))) ensurePrivateFolder(workspace.conflicts);
  const journal = atOneMoment((): Journal => ({
    version: JOURNAL_VERSION,
    id: nextId(workspace, time),
    origin: workspace.origin,
    time,
    command,
    profile: plan.profile,
    changes: plan.changes.filter(isPending),
    steps: steps.map(forJournal),
    madeDirs: missingParents(steps),
    ledger: ledger.changes,
    undoes: plan.undoes,
  }));
  try {
    openJournal(workspace, journal);
    run(workspace, ledger, journal, steps);
  } catch (error) {
    if (attempt(() => recover(workspace)) instanceof Failure && error instanceof Failure) {
      error.problems.push({ code: "unfinished", message: "the next agb sync will finish putting things back" });
    }
    throw error;
  }
  // It is committed. If tidying up fails, the journal stays open and the next command tries again.
  attempt(() => {
    flushFolder(workspace.dir);
    recover(workspace, journal);
  });
}

function run(workspace: Workspace, ledger: Ledger, journal: Journal, steps: Step[]): void {
  for (const folder of journal.madeDirs) {
    const isPrivate = isInside(workspace.backups, folder) || isInside(workspace.conflicts, folder);
    createFolder(folder, isPrivate ? PRIVATE_FOLDER : undefined);
  }
  const swaps = steps.map((step, index) => {
    const files = filesOfStep(workspace, journal, index);
    return namingDestination(step, files, () => step.op === "put" ? stagePut(step, files) : stageEdit(step, files));
  });
  const state = realPath(workspace.state);
  remove(stagedStatePath(state));
  createFile(stagedStatePath(state), ledger.serialize(journal.id), { mode: PRIVATE_FILE });
  setPhase(workspace, journal, "swapping");
  for (const swap of swaps) swap?.();
  const durable = steps.filter((step) => step.op === "edit" || step.role !== "snapshot");
  for (const folder of new Set(durable.map(({ path }) => dirname(path)))) flushFolder(folder);
  rename(stagedStatePath(state), state);
}

/** Has an error name the user's file, not its staged copy, which is gone by the time they read it. */
function namingDestination<T>({ path }: Step, { staged }: StepFiles, action: () => T): T {
  const result = attempt(action);
  if (!(result instanceof Failure)) return result;
  for (const problem of result.problems) {
    if (problem.where && isInside(staged, problem.where)) problem.where = path + problem.where.slice(staged.length);
  }
  throw result;
}

/** New links go first, since a drive may refuse them. Edits go last, so that agents' locks are held briefly. */
function inOrder(steps: Step[]): Step[] {
  const edits = new Map<string, EditStep>();
  for (const step of steps) {
    if (step.op !== "edit") continue;
    if (edits.has(step.path)) edits.get(step.path)!.entries.push(...step.entries);
    else edits.set(step.path, { ...step, entries: [...step.entries] });
  }
  return [...steps.filter(isNewLink), ...steps.filter((s) => s.op === "put" && !isNewLink(s)), ...edits.values()];
}

function forJournal(step: Step): JournalStep {
  if (step.op === "edit") {
    const { exact, ...rest } = step;
    const exactly = exact && (exact.text === undefined ? ABSENT : filePrint(exact.text));
    return { ...rest, creates: !lstatOf(step.path), exactly };
  }
  const { content: _, ...rest } = step;
  return step.before.startsWith("file:") ? { ...rest, mode: modeOf(step.path) } : rest;
}

/** The folders that the steps need and that do not exist yet, parents first. */
function missingParents(steps: Step[]): string[] {
  const checked = new Set<string>();
  const missing: string[] = [];
  function check(folder: string): void {
    if (checked.has(folder)) return;
    checked.add(folder);
    const info = lstatOf(folder);
    // Not even recovery could look below a file.
    if (info?.isFile) {
      const remedy = "Move it out of the way.";
      throw new Failure({ code: "not-a-folder", where: folder, message: "it is not a folder", remedy });
    }
    if (info) return;
    check(dirname(folder));
    missing.push(folder);
  }
  for (const { path } of steps) check(dirname(path));
  return missing;
}

function createNewLink(path: string, target: string): undefined {
  try {
    createLink(path, target);
  } catch (error) {
    throw lstatOf(path) ? new Stale(path) : error;
  }
}

function stagePut(step: PutStep, { staged, displaced, backup }: StepFiles): (() => void) | undefined {
  const { path, before, after, content, role } = step;
  if (isNewLink(step) && content && "link" in content) return createNewLink(path, content.link);
  const overwritesFile = before.startsWith("file:") && after.startsWith("file:");
  const access = role ? { mode: PRIVATE_FILE } : overwritesFile ? sameAccessAs(path) : undefined;
  if (content && "text" in content) createFile(staged, content.text, access);
  if (content && "link" in content) createLink(staged, content.link);
  if (content && "copyOf" in content) {
    const mode = content.mode ?? access?.mode;
    copy(content.copyOf, staged, { ...access, ...content, mode, private: !!role, durable: role !== "snapshot" });
    // Links that lead out of a folder dangle in an exact copy, so only other copies can be checked.
    if (content.links !== "keep" && printAt(staged) !== after) throw new Stale(content.copyOf);
  }
  if (role !== "snapshot" && /^(file|folder):/.test(before)) copy(path, backup, { links: "keep", private: true });

  return () => {
    if (printAt(path) !== before) throw new Stale(path);
    if (before !== ABSENT && !overwritesFile) rename(path, displaced);
    if (content) rename(staged, path);
  };
}

const REDO_LIMIT = 20;

function stageEdit(step: EditStep, { staged, displaced, rewritten, backup, receipt }: StepFiles): () => void {
  if (step.lock) takeAgentLock(step.lock, receipt);
  let source: string | undefined;
  let result: string | undefined;
  function stage(save: typeof createFile): void {
    const { current, access } = atOneMoment(() => {
      // The plan resolved every link, so this one is new, and a rename would destroy it.
      if (lstatOf(step.path)?.isSymlink) throw new Stale(step.path);
      return { current: loadConfig(step), access: sameAccessAs(step.path) };
    });
    [source, result] = [current.text, editedText(step, current)];
    // Recovery goes by the journal, which says whether this step removes the file.
    if (step.exact && step.exact.text === undefined && result !== undefined) throw new Stale(step.path);
    if (result !== undefined) save(staged, result, access ?? { mode: PRIVATE_FILE });
    if (source !== undefined) save(backup, source, { mode: PRIVATE_FILE });
  }
  stage(createFile);

  return () => {
    // An agent without a lock may have written meanwhile. Its text is then spliced instead.
    for (let redone = 0; attempt(() => readText(step.path)) !== source; redone++) {
      if (redone === REDO_LIMIT) throw new Stale(step.path);
      stage((path, text, options) => replaceFile(path, path === staged ? rewritten : `${path}.new`, text, options));
    }
    if (result === undefined) rename(step.path, displaced);
    else rename(staged, step.path);
    if (step.lock) releaseAgentLock(step.lock, receipt);
  };
}
