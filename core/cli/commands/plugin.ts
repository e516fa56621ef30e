import { basename } from "@std/path";
import { checkPlugin, createPlugin } from "../../app/plugin_authoring.ts";
import { listAdapters, type ListedAdapter } from "../../app/plugins.ts";
import { describeProblem } from "../../model/problem.ts";
import { EXIT, type Invocation } from "../command.ts";
import { printJson, printWarnings } from "../report.ts";
import { count, styleOf, table } from "../style.ts";

/** One mistake usually fails many samples. */
const FAULTS_SHOWN = 10;

export async function list(invocation: Invocation): Promise<number> {
  const adapters = await listAdapters(invocation.session);
  if (invocation.flags.json) {
    const plugins = adapters.map(({ problem, ...rest }) => ({ ...rest, error: problem && describeProblem(problem) }));
    printJson(invocation, { plugins });
    return EXIT.ok;
  }
  const { clean, paint } = styleOf(invocation);
  const rows = [["target", "id", "agent", "status", "source"], ...adapters.map((adapter) => rowOf(adapter).map(clean))];
  invocation.terminal.out(table(rows, "", (cell, row) => row === 0 ? paint("bold", cell) : cell).join("\n"));
  printWarnings(invocation, adapters.flatMap(({ problem }) => problem ? describeProblem(problem) : []));
  invocation.terminal.out('\nTo use one, add its target to a profile\'s "targets". To write one: agb plugin new ID');
  return EXIT.ok;
}

function rowOf({ id, target = "-", name, installed, source, file, problem }: ListedAdapter): string[] {
  const status = problem ? "broken" : installed ? "installed" : "not found";
  return [target, id, name ?? basename(file ?? id), status, file ?? source];
}

export async function create(invocation: Invocation): Promise<number> {
  const { args: [id], flags, session, terminal } = invocation;
  const { file, applied } = await createPlugin(session, id, { dryRun: flags["dry-run"] });
  const lines = applied
    ? [
      `Wrote ${file}`,
      `Set your agent's paths and format in it, then run: agb plugin check ${file}`,
      `To sync it, add "${id}" to a profile's "targets".`,
    ]
    : [`Would write ${file}`, "Nothing was written."];
  if (flags.json) printJson(invocation, { id, file, applied });
  else terminal.out(styleOf(invocation).clean(lines.join("\n")));
  return EXIT.ok;
}

export async function check(invocation: Invocation): Promise<number> {
  const { args: [path], flags, session, terminal } = invocation;
  const { file, id, faults } = await checkPlugin(session, path);
  const lines = faults.length === 0 ? [`${file} passes. Its target is "${id}".`] : [
    `${file} has ${count(faults.length, "fault")}:`,
    ...faults.slice(0, FAULTS_SHOWN).map((fault) => `  ${fault}`),
    ...faults.length > FAULTS_SHOWN ? [`  and ${faults.length - FAULTS_SHOWN} more, which --json lists`] : [],
  ];
  if (flags.json) printJson(invocation, { id, file, passed: faults.length === 0, faults });
  else terminal.out(styleOf(invocation).clean(lines.join("\n")));
  return faults.length === 0 ? EXIT.ok : EXIT.failed;
}
