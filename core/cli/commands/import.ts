import { importItems } from "../../app/import.ts";
import type { Invocation } from "../command.ts";
import { report } from "../report.ts";

export async function run(invocation: Invocation): Promise<number> {
  const { args: names, flags, session } = invocation;
  const { profile, from, "allow-literal": allowLiteral, "dry-run": dryRun } = flags;
  const outcome = await importItems(session, { names, profile, from, allowLiteral, dryRun });
  const done = outcome.plan.changes.length > 0 ? "Imported. To pass it on: agb sync" : "Nothing was imported.";
  return report(invocation, outcome, done);
}
