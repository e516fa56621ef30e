import { prepareLaunch } from "../../app/run.ts";
import type { Outcome } from "../../app/transact.ts";
import { runInForeground } from "../../host/processes.ts";
import { PASSPHRASE_VARIABLE } from "../../model/bridge.ts";
import { isPending } from "../../model/plan.ts";
import { Failure } from "../../model/problem.ts";
import type { Invocation } from "../command.ts";
import { printProblems, printWarnings } from "../report.ts";
import { count } from "../style.ts";

export async function run(invocation: Invocation): Promise<number> {
  const { args: [target], rest, flags, session, terminal } = invocation;
  const { path, args, env, usesCredentials } = await prepareLaunch(session, {
    target,
    args: rest,
    profile: flags.profile,
    onSync: (result) => mention(invocation, result),
    onWarning: (warning) => printWarnings(invocation, [warning]),
    mayInstall: (what) =>
      flags.yes || terminal.confirm?.(`A server needs ${what}. Install it in agb's own folder?`) === true,
    onProgress: (what, done, total) => terminal.progress?.(what, done, total),
  });
  if (usesCredentials && !env[PASSPHRASE_VARIABLE]) {
    // The agent's bridges have no terminal to ask on.
    const passphrase = await (await import("../passphrase.ts")).unlockForAgent(invocation);
    if (passphrase) env[PASSPHRASE_VARIABLE] = passphrase;
  }
  return runInForeground(path, args, env, session.workspace.environment.cwd);
}

/** Standard output belongs to the agent, and a start with no news is silent. */
function mention(invocation: Invocation, result: Outcome | Failure): void {
  if (result instanceof Failure) return printProblems(invocation, result.problems);
  const { changes, problems, warnings, profile = "" } = result.plan;
  const [made, skipped] = [
    changes.filter(isPending).length,
    changes.filter(({ status }) => status === "conflict").length,
  ];
  printProblems(invocation, problems);
  if (made > 0 && result.applied) {
    printWarnings(invocation, warnings);
    invocation.terminal.err(`agb: made ${count(made, "change")}.`);
  }
  const plan = profile.startsWith("project:") ? "agb plan --project ." : "agb plan";
  if (skipped > 0) invocation.terminal.err(`agb: skipped ${count(skipped, "conflict")}. See: ${plan}`);
}
