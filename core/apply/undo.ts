import { dirname } from "@std/path";
import { loadConfig } from "../host/config_file.ts";
import { lstatOf, realPath, refuseReadOnly } from "../host/files.ts";
import { printAt } from "../host/tree.ts";
import {
  ABSENT,
  type Content,
  emptyPlan,
  type Plan,
  type Print,
  type PutStep,
  type Status,
  type Step,
} from "../model/plan.ts";
import { attempt, Failure } from "../model/problem.ts";
import { filesOfStep, type Journal, type JournalEdit, readHistory } from "../store/journal.ts";
import type { Ledger, SlotRecord } from "../store/ledger.ts";
import type { Workspace } from "../store/workspace.ts";
import { invertEdit } from "./edit.ts";

const OPPOSITE: Partial<Record<Status, Status>> = { add: "remove", remove: "add" };

/** Plans the inverse of the newest sync that has not been undone, so that each undo goes one further back. */
export function planUndo(workspace: Workspace, ledger: Ledger): Plan {
  const journal = newestStanding(workspace);
  const plan = emptyPlan(journal.profile);
  plan.undoes = { id: journal.id, madeDirs: journal.madeDirs };
  const report = (code: string, where: string, message: string, backup: string): void => {
    const remedy = `To leave it and undo the rest: agb undo --skip-conflicts\nIts backup, if it had one: ${backup}`;
    plan.problems.push({ code, where, message, remedy });
  };
  const reportChanged = (where: string, what: string, backup: string): void =>
    report("changed-since", where, `${what} has changed since that sync`, backup);

  function revertEdit(step: JournalEdit, backup: string): void {
    // The file may have moved behind a link since.
    const edit = { ...step, path: realPath(step.path) };
    const { inverse, changedSince } = invertEdit(edit, loadConfig(edit), backup);
    if (inverse) take(inverse);
    for (const { path } of changedSince) reportChanged(step.path, `"${path.at(-1)}"`, backup);
  }

  function revertPut({ path, before, after, mode }: PutStep & { mode?: number }, backup: string): void {
    const now = printAt(path);
    // Equal fingerprints mean that the step changed modes alone.
    if (now === before && now !== after) return;
    const content = savedContent(before, backup, mode);
    if (now !== after && now !== ABSENT) reportChanged(path, "it", backup);
    else if (content && "copyOf" in content && !lstatOf(backup)) {
      report("no-backup", path, "its backup is gone", backup);
    } else take({ op: "put", path, before: now, after: before, content });
  }

  function take(step: Step): void {
    refuseReadOnly(lstatOf(step.path)?.isFile ? step.path : dirname(step.path));
    plan.steps.push(step);
  }

  for (const [index, step] of [...journal.steps.entries()].reverse()) {
    // What was set aside stays, for `agb restore`.
    if (step.op === "put" && step.role) continue;
    const { backup } = filesOfStep(workspace, journal, index);
    const failure = attempt(() => step.op === "edit" ? revertEdit(step, backup) : revertPut(step, backup));
    for (const { code, where = step.path, message } of failure ? failure.problems : []) {
      report(code, where, message, backup);
    }
  }
  for (const { path, before } of journal.ledger.toReversed()) ledger.set(path, before as SlotRecord | undefined);
  plan.changes = journal.changes.map(({ reason: _, ...change }) => ({
    ...change,
    status: OPPOSITE[change.status] ?? "update",
  }));
  return plan;
}

function newestStanding(workspace: Workspace): Journal {
  const undone = new Set<string>();
  for (const journal of readHistory(workspace)) {
    if (journal.undoes) undone.add(journal.undoes.id);
    else if (!undone.has(journal.id)) return journal;
  }
  throw new Failure({ code: "nothing-to-undo", message: "there is no sync to undo", remedy: "See: agb history" });
}

/** What a path held before a step. A link needs no backup, since its fingerprint spells its target. */
function savedContent(print: Print, backup: string, mode?: number): Content | undefined {
  if (print === ABSENT) return undefined;
  return print.startsWith("link:") ? { link: print.slice("link:".length) } : { copyOf: backup, links: "keep", mode };
}
