// Closes the open transaction: after a commit by tidying up, and otherwise by putting everything back. It can be
// interrupted and run again at any point.

import { realPath } from "../host/files.ts";
import { releaseAgentLock } from "../host/locks.ts";
import { remove, removeIfEmpty } from "../host/write.ts";
import { dirname } from "../model/paths.ts";
import { ABSENT } from "../model/plan.ts";
import {
  closeJournal,
  discardJournal,
  filesOfStep,
  type Journal,
  phaseOf,
  readOpenJournal,
  setPhase,
} from "../store/journal.ts";
import { Ledger } from "../store/ledger.ts";
import type { Workspace } from "../store/workspace.ts";
import { isNewLink, removeNewLink, swapBack } from "./swap_back.ts";

/** `state` is the real path of the state file. */
export function stagedStatePath(state: string): string {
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
    const mayHaveDisplaced = step.op === "edit" ? step.exactly === ABSENT : step.before !== ABSENT;
    if (mayHaveDisplaced) remove(filesOfStep(workspace, journal, index).displaced);
  });
  journal.undoes?.madeDirs.toReversed().forEach(removeIfEmpty);
  const isWorthKeeping = journal.undoes || journal.steps.some((step) => step.op === "edit" || !step.role);
  if (isWorthKeeping) closeJournal(workspace, journal);
  else discardJournal(workspace, journal);
  return [];
}

function revert(workspace: Workspace, journal: Journal): string[] {
  const steps = journal.steps.map((step, index) => ({ step, files: filesOfStep(workspace, journal, index) }));
  remove(stagedStatePath(realPath(workspace.state)));
  for (const { step, files } of steps) if (step.op === "edit" && step.lock) releaseAgentLock(step.lock, files.receipt);

  const notes = [`An interrupted "agb ${journal.command}" was taken back.`];
  if (phaseOf(workspace, journal) === "swapping") {
    for (const { step, files } of steps.toReversed()) {
      if (isNewLink(step) || swapBack(step, files)) continue;
      notes.push(`${step.path} has changed since, and was left as it is. Backups are in ${dirname(files.backup)}.`);
    }
    setPhase(workspace, journal, notes.length > 1 ? "partly-reverted" : "staging");
  }
  const isPartial = phaseOf(workspace, journal) === "partly-reverted";
  // Only now, since a staged copy is what shows that its step is not in effect.
  for (const { step, files } of steps) {
    if (isNewLink(step)) removeNewLink(step);
    else [files.staged, files.rewritten, ...isPartial ? [files.displaced] : []].forEach(remove);
  }
  journal.madeDirs.toReversed().forEach(removeIfEmpty);
  discardJournal(workspace, journal, isPartial);
  return notes;
}
