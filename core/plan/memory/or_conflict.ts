import type { Change } from "../../model/plan.ts";
import { attempt, describeProblem } from "../../model/problem.ts";
import type { Context } from "../board.ts";

/** Plans all of `action` or, if it fails, only a conflict in the given row. True if it did not fail. */
export function orConflict(
  { plan, ledger }: Context,
  { target, name, path }: Pick<Change, "target" | "name" | "path">,
  action: () => void,
): boolean {
  const [steps, rows, records] = [plan.steps.length, plan.changes.length, ledger.changes.length];
  const failure = attempt(action);
  if (!failure) return true;
  [plan.steps.length, plan.changes.length] = [steps, rows];
  // A record of a file that was never written would read as its deletion.
  ledger.rollBack(records);
  const reason = describeProblem(failure.problems[0]);
  plan.changes.push({ target, kind: "memory", name, status: "conflict", path, reason });
  return false;
}
