// What the page is told of a write. A plan itself never leaves the process, since its steps hold values.

import { lastSync, type Part, partsOf, type PastSync } from "../app/history.ts";
import type { Session } from "../app/session.ts";
import type { Outcome } from "../app/transact.ts";
import type { Problem } from "../model/problem.ts";

export interface Receipt {
  applied: boolean;
  /** Its id in the history, if anything was written. */
  id?: string;
  conflicts: number;
  warnings: string[];
  problems: Problem[];
}

export async function receiptOf(session: Session, write: () => Promise<Outcome>): Promise<Receipt> {
  const before = lastSync(session);
  const { applied, plan: { changes, warnings, problems, undoes } } = await write();
  const id = applied && !undoes ? lastSync(session) : undefined;
  const conflicts = changes.filter(({ status }) => status === "conflict").length;
  return { applied, id: id === before ? undefined : id, conflicts, warnings, problems };
}

export interface SyncSummary extends Omit<PastSync, "changes"> {
  parts: Part[];
}

const MOST_NAMES = 5;

export function summaryOf({ changes, ...sync }: PastSync): SyncSummary {
  return { ...sync, parts: partsOf(changes, MOST_NAMES) };
}
