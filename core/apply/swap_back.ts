// Taking back one step of a transaction that did not commit. Equal content is no proof that the step ran, since the
// user may have made the same change. The proof is that its staged copy is gone, or that something was displaced.

import { loadConfig } from "../host/config_file.ts";
import { lstatOf, readBytes, readText } from "../host/files.ts";
import { releaseAgentLock, takeAgentLock } from "../host/locks.ts";
import { printAt } from "../host/tree.ts";
import { remove, rename, replaceFile, sameAccessAs } from "../host/write.ts";
import { ABSENT, type EditStep, type PutStep } from "../model/plan.ts";
import { attempt, Failure, Stale } from "../model/problem.ts";
import type { JournalStep, StepFiles } from "../store/journal.ts";
import { editedText, invertEdit } from "./edit.ts";

/** Such a step is neither staged nor swapped: the link is made in place. */
export function isNewLink(step: JournalStep): boolean {
  return step.op === "put" && step.before === ABSENT && step.after.startsWith("link:");
}

export function removeNewLink(step: JournalStep): void {
  if (step.op === "put" && lstatOf(step.path)?.isSymlink && printAt(step.path) === step.after) remove(step.path);
}

/** False when someone has changed the step's path since, so that it had to be left. */
export function swapBack(step: JournalStep, files: StepFiles): boolean {
  const removes = step.op === "put" ? step.after === ABSENT : step.exactly === ABSENT;
  const isSwappedIn = !removes && !lstatOf(files.staged);
  if (isSwappedIn && !(step.op === "put" ? withdrawPut(step, files) : withdrawEdit(step, files))) return false;
  if (!lstatOf(files.displaced)) return true;
  if (!lstatOf(step.path)) rename(files.displaced, step.path);
  else if (step.op === "put" && printAt(step.path) === step.before) remove(files.displaced);
  else return false;
  return true;
}

function withdrawPut(step: PutStep & { mode?: number }, { staged, displaced, rewritten, backup }: StepFiles): boolean {
  const { path, before, after, mode } = step;
  const now = printAt(path);
  if (now !== after) return now === before || now === ABSENT;
  // Moved, so that a kill never leaves half a folder under the real name.
  if (before === ABSENT || lstatOf(displaced)) rename(path, staged);
  else if (before.startsWith("file:") && printAt(backup) === before) {
    replaceFile(path, rewritten, readBytes(backup)!, { ...sameAccessAs(path), mode });
  } else return now === before;
  return true;
}

function withdrawEdit(step: EditStep, { rewritten, backup, receipt }: StepFiles): boolean {
  const current = attempt(() => loadConfig(step));
  if (current instanceof Failure || lstatOf(step.path)?.isSymlink) return false;
  const { inverse, changedSince } = invertEdit(step, current, backup);
  if (!inverse) return changedSince.length === 0;

  if (step.lock) takeAgentLock(step.lock, receipt);
  try {
    const fresh = loadConfig(step);
    const text = editedText(inverse, fresh);
    if (readText(step.path) !== fresh.text) throw new Stale(step.path);
    if (text === undefined) remove(step.path);
    else replaceFile(step.path, rewritten, text);
  } finally {
    if (step.lock) releaseAgentLock(step.lock, receipt);
  }
  return changedSince.length === 0;
}
