import { init } from "../../app/init.ts";
import { sync } from "../../app/sync.ts";
import { EXIT, type Invocation } from "../command.ts";
import { printWarnings, report } from "../report.ts";
import { count, styleOf } from "../style.ts";

export async function run(invocation: Invocation): Promise<number> {
  const { flags, session, terminal } = invocation;
  const { clean } = styleOf(invocation);
  const confirm = flags.yes || flags.json ? undefined : terminal.confirm;
  // Planning may run more than once, and each question is asked only once.
  const answers = new Map<string, boolean>();
  function wantsVariables(name: string): boolean {
    const question = `Server "${clean(name)}" may hold a credential. Share it, with a variable in that place?`;
    if (!answers.has(name)) answers.set(name, confirm?.(question) ?? false);
    return answers.get(name)!;
  }

  const gathered = await init(session, { profile: flags.profile, dryRun: flags["dry-run"], wantsVariables });
  if (!gathered.applied) return report(invocation, gathered);
  const next = await sync(session, { profile: gathered.plan.profile, dryRun: true });
  if (flags.json) {
    next.plan.warnings = [...new Set([...gathered.plan.warnings, ...next.plan.warnings])];
    return report(invocation, { ...next, applied: true });
  }
  const items = new Set(gathered.plan.changes.map(({ kind, name }) => `${kind}/${name}`));
  terminal.out(clean(`Gathered ${count(items.size, "item")}. The manifest is ${session.workspace.manifest}\n`));
  printWarnings(invocation, gathered.plan.warnings.filter((warning) => !next.plan.warnings.includes(warning)));
  return report(invocation, next) ? EXIT.failed : EXIT.ok;
}
