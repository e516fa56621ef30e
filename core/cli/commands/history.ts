import { history, partsOf, type PastSync, undo } from "../../app/history.ts";
import { EXIT, type Invocation } from "../command.ts";
import { printJson, report } from "../report.ts";
import { styleOf, table } from "../style.ts";

const MOST_NAMES = 3;

export function run(invocation: Invocation): number {
  const syncs = history(invocation.session);
  if (invocation.flags.json) printJson(invocation, { history: syncs });
  else if (syncs.length === 0) invocation.terminal.out("There has been no sync yet.");
  else invocation.terminal.out(styleOf(invocation).clean(table(syncs.map(rowOf)).join("\n")));
  return EXIT.ok;
}

function rowOf({ id, time, command, profile, undone, changes }: PastSync): string[] {
  const parts = partsOf(changes, MOST_NAMES)
    .map(({ status, names, more }) => `${status} ${names.join(", ")}${more > 0 ? ` and ${more} more` : ""}`);
  const when = new Date(time).toLocaleString("sv");
  return [String(parseInt(id)), when, command, profile ?? "", `${undone ? "(undone) " : ""}${parts.join("; ")}`];
}

export async function runUndo(invocation: Invocation): Promise<number> {
  const { flags, session } = invocation;
  const outcome = await undo(session, { dryRun: flags["dry-run"], skipConflicts: flags["skip-conflicts"] });
  return report(invocation, outcome, `Took back number ${parseInt(outcome.plan.undoes!.id)} of agb history.`);
}
