import { resolve } from "../../app/resolve.ts";
import { type Invocation, usageError } from "../command.ts";
import { report } from "../report.ts";

export async function run(invocation: Invocation): Promise<number> {
  const { args: [name], command, flags, session } = invocation;
  const { keep, profile, project, "allow-literal": allowLiteral, "dry-run": dryRun } = flags;
  if (!keep) throw usageError(command, "say which side to keep: --keep TARGET or --keep library");
  const outcome = await resolve(session, { name, keep, profile, project, allowLiteral, dryRun });
  return report(invocation, outcome, `Settled "${name}". To take that back: agb undo`);
}
