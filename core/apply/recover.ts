// Closes the open transaction: after a commit by tidying up, and otherwise by putting everything back. It can be
// interrupted and run again at any point.

import { dirname } from "@std/path";
import { loadConfig } from "../host/config_file.ts";
import { lstatOf, readBytes, readText } from "../host/files.ts";
import { releaseAgentLock, takeAgentLock } from "../host/locks.ts";
import { printAt } from "../host/tree.ts";
import { remove, removeIfEmpty, rename, replaceFile } from "../host/write.ts";
import { ABSENT, type EditStep, type PutStep } from "../model/plan.ts";
import { attempt, Failure, Stale } from "../model/problem.ts";
import {
  closeJournal,
  discardJournal,
  filesOfStep,
  type Journal,
  readOpenJournal,
  type StepFiles,
} from "../store/journal.ts";
import { Ledger } from "../store/ledger.ts";
import type { Workspace } from "../store/workspace.ts";
import { editedText, invertEdit } from "./edit.ts";

export function stagedStatePath({ state }: Workspace): string {
  return `${state}.new`;
}

/** Returns what the user should be told. `committed` is the journal, when the caller has just committed it. */
export function recover(workspace: Workspace, committed?: Journal): string[] {
  const journal = committed ?? readOpenJournal(workspace);
  if (!journal) return [];
  if (journal.origin !== workspace.origin) {
    discardJournal(workspace, journal, true);
    return [];
  }
  if (!committed && new Ledger(workspace).last !== journal.id) return revert(workspace, journal);

  journal.steps.forEach((step, index) => {
    if (step.op === "edit" || step.before !== ABSENT) remove(filesOfStep(workspace, journal, index).displaced);
  });
  journal.undoes?.madeDirs.toReversed().forEach(removeIfEmpty);
  const isWorthKeeping = journal.undoes || journal.steps.some((step) => step.op === "edit" || !step.role);
  if (isWorthKeeping) closeJournal(workspace, journal);
  else discardJournal(workspace, journal);
  return [];
}

function revert(workspace: Workspace, journal: Journal): string[] {
  const steps = journal.steps.map((step, index) => ({ step, files: filesOfStep(workspace, journal, index) }));
  // Staged copies go first, which frees the space that a full disk needs for the rest.
  remove(stagedStatePath(workspace));
  for (const { files } of steps) remove(files.staged);

  const notes = [`An interrupted "agb ${journal.command}" was taken back.`];
  for (const { step, files } of steps.toReversed()) {
    if (step.op === "put" ? revertPut(step, files) : revertEdit(step, files)) continue;
    notes.push(`${step.path} has changed since, and was left as it is. Backups are in ${dirname(files.backup)}.`);
  }
  journal.madeDirs.toReversed().forEach(removeIfEmpty);
  discardJournal(workspace, journal, notes.length > 1);
  return notes;
}

/** False when the path holds neither the old nor the new content. */
function revertPut({ path, before, after }: PutStep, { staged, displaced, backup }: StepFiles): boolean {
  const now = printAt(path);
  const wasDisplaced = lstatOf(displaced) !== undefined;
  if (now === after && now !== ABSENT && (wasDisplaced || before === ABSENT)) {
    // Moved first, so that a kill never leaves half a folder under the real name.
    rename(path, staged);
    remove(staged);
  } else if (now === after && now !== before && before.startsWith("file:") && printAt(backup) === before) {
    if (!wasDisplaced) replaceFile(path, staged, readBytes(backup)!);
  } else if (now !== before && now !== ABSENT) {
    remove(displaced);
    return false;
  }
  if (wasDisplaced && !lstatOf(path)) rename(displaced, path);
  remove(displaced);
  return true;
}

function revertEdit(step: EditStep, { staged, displaced, backup, receipt }: StepFiles): boolean {
  if (step.lock) releaseAgentLock(step.lock, receipt);
  if (lstatOf(displaced) && !lstatOf(step.path)) rename(displaced, step.path);
  remove(displaced);
  const current = attempt(() => loadConfig(step));
  if (current instanceof Failure) return false;
  const { inverse, changedSince } = invertEdit(step, current, backup);
  if (!inverse) return changedSince.length === 0;

  if (step.lock) takeAgentLock(step.lock, receipt);
  try {
    const fresh = loadConfig(step);
    const text = editedText(inverse, fresh);
    if (readText(step.path) !== fresh.text) throw new Stale(step.path);
    if (text === undefined) remove(step.path);
    else replaceFile(step.path, staged, text);
  } finally {
    if (step.lock) releaseAgentLock(step.lock, receipt);
  }
  return changedSince.length === 0;
}
