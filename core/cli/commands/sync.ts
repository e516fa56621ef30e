import { sync, type SyncOptions } from "../../app/sync.ts";
import { Failure } from "../../model/problem.ts";
import { EXIT, type Invocation, usageError } from "../command.ts";
import { hasWork, printProblems, report } from "../report.ts";

function optionsOf({ flags }: Invocation): SyncOptions {
  return {
    profile: flags.profile,
    project: flags.project,
    targets: flags.target,
    prune: flags.prune,
    skipConflicts: flags["skip-conflicts"],
    dryRun: flags["dry-run"] || flags.check,
  };
}

export async function plan(invocation: Invocation): Promise<number> {
  const outcome = await sync(invocation.session, { ...optionsOf(invocation), dryRun: true });
  const details = invocation.flags.diff ? (await import("../diff.ts")).changedLines : undefined;
  return report(invocation, outcome, undefined, details);
}

export async function run(invocation: Invocation): Promise<number> {
  if (invocation.flags.watch) return keepSyncing(invocation);
  return report(invocation, await sync(invocation.session, optionsOf(invocation)));
}

async function keepSyncing(invocation: Invocation): Promise<number> {
  const { command, flags, session } = invocation;
  if (flags.check || flags.json) throw usageError(command, "--watch does not go with --check or --json");
  const { watch } = await import("../../app/watch.ts");
  let last: string | undefined;
  await watch(session, optionsOf(invocation), (result) => {
    // Only news is printed: something was written, or what stands in the way has changed.
    const standing = JSON.stringify(
      result instanceof Failure ? result.problems : [
        result.plan.problems,
        result.plan.changes.filter(({ status }) => !result.applied || status === "conflict" || status === "held"),
      ],
    );
    const isNews = standing !== last || (!(result instanceof Failure) && result.applied && hasWork(result.plan));
    if (isNews && result instanceof Failure) printProblems(invocation, result.problems);
    else if (isNews && !(result instanceof Failure)) report(invocation, result);
    if (last === undefined) invocation.terminal.out("Watching for changes. Stop with Ctrl+C.");
    last = standing;
  });
  return EXIT.ok;
}
