// The loop around every command that writes: lock, recover, plan, apply, and plan again if the world moved.

import { lstatOf, pause } from "../host/files.ts";
import { lockFile } from "../host/locks.ts";
import { ensurePrivateFolder, NoLinks } from "../host/write.ts";
import { join } from "../model/paths.ts";
import { emptyPlan, isBlocked, type Plan } from "../model/plan.ts";
import { Stale } from "../model/problem.ts";
import { hasOpenJournal } from "../store/journal.ts";
import { Ledger } from "../store/ledger.ts";
import type { Workspace } from "../store/workspace.ts";

export interface RunOptions {
  /** Its name in the history. */
  command: string;
  dryRun?: boolean;
  skipConflicts?: boolean;
}

export interface Outcome {
  plan: Plan;
  /** The plan was carried out. It may have held nothing to do. */
  applied: boolean;
  /** A dry run found a transaction that was cut short. */
  interrupted?: boolean;
}

export type Planner = (ledger: Ledger, failedLinks: ReadonlySet<string>) => Plan | Promise<Plan>;

const STALE_LIMIT = 10;

export async function transact(workspace: Workspace, options: RunOptions, planner: Planner): Promise<Outcome> {
  const dryRun = options.dryRun || isDryRunForced(workspace);
  const lockPath = join(workspace.backups, "lock");
  const failedLinks = new Set<string>();
  const notes: string[] = [];
  let lock: Deno.FsFile | undefined;
  try {
    for (let stale = 0;;) {
      // The lock file is made by the first write, so that a command which changes nothing leaves nothing behind.
      if (lstatOf(lockPath) || (!dryRun && hasOpenJournal(workspace))) lock ??= await lockFile(lockPath);
      const interrupted = (lock !== undefined || dryRun) && hasOpenJournal(workspace);
      if (interrupted && !dryRun) notes.push(...(await import("../apply/recover.ts")).recover(workspace));

      const ledger = new Ledger(workspace);
      const plan = await planner(ledger, failedLinks);
      if (!lock && lstatOf(lockPath)) continue;
      if (interrupted && dryRun) {
        notes.push("A sync was interrupted. The next one will first finish it or take it back.");
      }
      plan.warnings = [...new Set([...notes, ...plan.warnings])];
      if (dryRun || (isBlocked(plan) && !options.skipConflicts)) {
        return { plan, applied: false, interrupted: interrupted && dryRun };
      }
      if (plan.steps.length === 0 && ledger.changes.length === 0 && !plan.undoes) return { plan, applied: true };

      ensurePrivateFolder(workspace.backups);
      if (!lock) {
        lock = await lockFile(lockPath);
        if (hasOpenJournal(workspace) || new Ledger(workspace).last !== ledger.last) continue;
      }
      const { applyPlan } = await import("../apply/transaction.ts");
      try {
        applyPlan(workspace, ledger, plan, options.command);
        return { plan, applied: true };
      } catch (error) {
        if (error instanceof NoLinks && !failedLinks.has(error.folder)) failedLinks.add(error.folder);
        else if (error instanceof Stale && ++stale < STALE_LIMIT) pause(stale * 10 * Math.random());
        else throw error;
      }
    }
  } finally {
    lock?.close();
  }
}

/** For a command that has to read files before it can plan: those may belong to a transaction that was cut short. */
export async function recoverFirst(workspace: Workspace, dryRun?: boolean): Promise<string[]> {
  if (!hasOpenJournal(workspace)) return [];
  return (await transact(workspace, { command: "recover", dryRun }, () => emptyPlan())).plan.warnings;
}

export function isDryRunForced({ environment }: Pick<Workspace, "environment">): boolean {
  return !["", "0", "false"].includes(environment.vars.AGB_DRY_RUN ?? "");
}
