import { planUndo } from "../apply/undo.ts";
import type { Change, Status } from "../model/plan.ts";
import { Failure } from "../model/problem.ts";
import { readSummaries } from "../store/journal.ts";
import type { Session } from "./session.ts";
import { type Outcome, type RunOptions, transact } from "./transact.ts";

export interface PastSync {
  id: string;
  time: string;
  command: string;
  profile?: string;
  undone: boolean;
  changes: Change[];
}

/** What agb has written on this machine, newest first. */
export function history({ workspace }: Session): PastSync[] {
  const journals = [...readSummaries(workspace)];
  const undone = new Set(journals.map(({ undoneId }) => undoneId));
  return journals.map(({ id, time, command, profile, changes }) => (
    { id, time, command, profile, undone: undone.has(id), changes }
  ));
}

/** The rows of one status. `more` counts the names that are left out. */
export interface Part {
  status: Status;
  names: string[];
  more: number;
  targets: string[];
}

export function partsOf(changes: Change[], mostNames: number): Part[] {
  return [...Map.groupBy(changes, ({ status }) => status)].map(([status, rows]) => {
    const names = [...new Set(rows.map(({ name }) => name))];
    const more = names.splice(mostNames).length;
    return { status, names, more, targets: [...new Set(rows.map(({ target }) => target))] };
  });
}

/** The id of what agb wrote last. */
export function lastSync({ workspace }: Session): string | undefined {
  for (const { id } of readSummaries(workspace)) return id;
}

/** With `only`, it fails unless that is the sync which is next to be taken back. */
export function undo(
  { workspace }: Session,
  options: Omit<RunOptions, "command"> & { only?: string } = {},
): Promise<Outcome> {
  return transact(workspace, { ...options, command: "undo" }, (ledger) => {
    const plan = planUndo(workspace, ledger);
    if (options.only === undefined || options.only === plan.undoes!.id) return plan;
    const remedy = "Look at the history again. Syncs are taken back newest first.";
    throw new Failure({ code: "not-newest", message: "that is no longer the newest sync", remedy });
  });
}
