import { planUndo } from "../apply/undo.ts";
import type { Change } from "../model/plan.ts";
import { readHistory } from "../store/journal.ts";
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
  const journals = [...readHistory(workspace)];
  const undone = new Set(journals.map(({ undoes }) => undoes?.id));
  return journals.map(({ id, time, command, profile, changes }) => (
    { id, time, command, profile, undone: undone.has(id), changes }
  ));
}

export function undo({ workspace }: Session, options: Omit<RunOptions, "command"> = {}): Promise<Outcome> {
  return transact(workspace, { ...options, command: "undo" }, (ledger) => planUndo(workspace, ledger));
}
