// Printing a plan: as JSON for scripts, or grouped by target for people.

import type { Outcome } from "../app/transact.ts";
import { type Change, isBlocked, isPending, type Plan, type Status } from "../model/plan.ts";
import { describeProblem, type Problem } from "../model/problem.ts";
import { EXIT, type Invocation } from "./command.ts";
import { type Colour, count, indented, type Style, styleOf, table } from "./style.ts";

export const MARKS: Record<Status, [mark: string, colour: Colour]> = {
  add: ["+", "green"],
  update: ["~", "yellow"],
  remove: ["-", "red"],
  pull: ["<", "cyan"],
  conflict: ["!", "red"],
  held: ["?", "yellow"],
  unsupported: ["x", "yellow"],
  orphaned: ["o", "dim"],
  unchanged: ["=", "dim"],
  equivalent: ["=", "dim"],
  shared: ["=", "dim"],
  disabled: [".", "dim"],
};

const FOLDED: readonly Status[] = ["unchanged", "equivalent", "shared", "disabled"];
/** After a sync, a longer run of like rows is cut short. */
const LONGEST_RUN = 10;
const UNDER_ROW = "      ";

export function printJson({ terminal }: Pick<Invocation, "terminal">, fields: object): void {
  terminal.out(JSON.stringify({ version: 1, ...fields }, null, 2));
}

export function printWarnings(invocation: Invocation, warnings: string[]): void {
  if (warnings.length === 0) return;
  const { clean, paint } = styleOf(invocation);
  invocation.terminal.err(warnings.map((w) => `${paint("yellow", "warning:")} ${clean(w)}`).join("\n"));
}

export function printProblems(
  invocation: Pick<Invocation, "terminal"> & Partial<Invocation>,
  problems: Problem[],
): void {
  const { clean, paint } = styleOf(invocation);
  for (const problem of problems) {
    invocation.terminal.err(`${paint("red", "error:")} ${clean(describeProblem(problem)).replaceAll("\n", "\n  ")}`);
  }
}

/** Further lines to print under a row. */
type Details = (style: Style, plan: Plan, change: Change) => string[];

/** Prints the outcome of a command and returns its exit code. `done` replaces the usual last line on success. */
export function report(invocation: Invocation, outcome: Outcome, done?: string, details?: Details): number {
  const { plan, applied } = outcome;
  if (invocation.flags.json) {
    const { profile = null, changes, warnings, problems } = plan;
    printJson(invocation, { profile, applied, changes, warnings, errors: problems.map(describeProblem) });
  } else {
    const style = styleOf(invocation);
    const news = plan.changes.filter(({ status }) => !FOLDED.includes(status));
    const groups = news.length === 0 ? [] : [...Map.groupBy(plan.changes, ({ target }) => target)];
    const lines = groups.flatMap(([target, rows]) => [
      style.paint("bold", style.clean(target)),
      ...targetLines(style, outcome, rows, details),
    ]);
    if (lines.length > 0) invocation.terminal.out(`${lines.join("\n")}\n`);
    // A warning that only repeats the reason of a row is for those who read no rows.
    const reasons = new Set(news.map(({ reason }) => reason));
    printWarnings(
      invocation,
      plan.warnings.filter((warning) => !reasons.has(warning.replace(/^.*?" is [a-z ]+: /, ""))),
    );
    printProblems(invocation, plan.problems);
    invocation.terminal.out(applied && done && !isBlocked(plan) ? style.clean(done) : summary(invocation, outcome));
  }
  if (isBlocked(plan)) return EXIT.failed;
  return invocation.flags.check && (hasWork(plan) || outcome.interrupted) ? EXIT.pending : EXIT.ok;
}

export function hasWork({ changes, steps }: Plan): boolean {
  return changes.some(isPending) || steps.some((step) => step.op === "edit" || !step.role);
}

function targetLines(style: Style, { plan, applied }: Outcome, rows: Change[], details?: Details): string[] {
  const { clean, paint } = style;
  const shown: Change[] = [];
  const counts: string[] = [];
  for (const [status, alike] of Map.groupBy(rows, ({ status }) => status)) {
    const limit = FOLDED.includes(status) ? 0 : applied && status !== "conflict" ? LONGEST_RUN : Infinity;
    shown.push(...alike.slice(0, limit));
    const label = status === "shared" ? "shared with another target" : limit === 0 ? status : `more like "${status}"`;
    if (alike.length > limit) counts.push(`${alike.length - limit} ${label}`);
  }
  const cells = shown.map((
    row,
  ) => [`${MARKS[row.status][0]} ${row.status}`, row.kind, clean(row.name), clean(row.path)]);
  const lines = table(
    cells,
    "  ",
    (cell, row, column) =>
      column === 0 ? paint(MARKS[shown[row].status][1], cell) : column === 3 ? paint("dim", cell) : cell,
  );

  return [
    ...shown.flatMap((row, index) => [
      lines[index],
      // A reason that many rows share is given once, under the last of them.
      ...row.reason && row.reason !== shown[index + 1]?.reason ? [indented(clean(row.reason), UNDER_ROW)] : [],
      ...details?.(style, plan, row).map((line) => UNDER_ROW + line) ?? [],
    ]),
    ...counts.length > 0 ? [paint("dim", `  ${counts.join(", ")}`)] : [],
  ];
}

function summary({ command, flags }: Invocation, { plan, applied }: Outcome): string {
  const pending = count(plan.changes.filter(isPending).length, "change");
  const conflicts = plan.changes.filter(({ status }) => status === "conflict").length;
  const obstacles = conflicts > 0 ? count(conflicts, "conflict") : count(plan.problems.length, "error");
  if (isBlocked(plan)) {
    if (applied) return `Made ${pending}, and skipped ${obstacles}.`;
    const rest = command.name === "sync" && hasWork(plan) ? " To apply the rest: agb sync --skip-conflicts" : "";
    return `${obstacles}. Nothing was written.${rest}`;
  }
  if (!hasWork(plan)) return plan.changes.length > 0 ? "Everything is up to date." : "There is nothing to do.";
  if (applied && !plan.changes.some(isPending)) return "Done. No agent had to change. To take it back: agb undo";
  if (applied) return `Made ${pending}. To take ${pending === "1 change" ? "it" : "them"} back: agb undo`;
  const apply = ["plan", "sync", "init"].includes(command.name) && !flags["dry-run"] ? " To apply: agb sync" : "";
  return `${pending} pending. Nothing was written.${apply}`;
}
