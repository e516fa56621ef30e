import { loadConfig } from "../../host/config_file.ts";
import { valueAt } from "../../model/json.ts";
import { isPending } from "../../model/plan.ts";
import { attempt, describeProblem, Failure } from "../../model/problem.ts";
import type { Target } from "../../model/target.ts";
import { type Context, isSelected, warn } from "../board.ts";
import { mainFile } from "../servers/board.ts";
import { planCopiedProject } from "./copied.ts";
import { layoutOf, memoryFolders } from "./folders.ts";
import { copiesMemory } from "./mode.ts";
import { type MemoryChoice, planLinkedProject } from "./linked.ts";

/** Plans the shared memory of every project, or with `choice` only that file's project. */
export function planMemory(context: Context, choice?: MemoryChoice): void {
  const { plan, ledger } = context;
  const accounts = context.profile.memory?.accounts ?? [];
  if (accounts.length < 2 || !accounts.some(({ name }) => isSelected(context, name))) return;
  const planProject = copiesMemory(context) ? planCopiedProject : planLinkedProject;
  for (const [project, folders] of memoryFolders(accounts)) {
    if (choice && !choice.name.startsWith(`${project}/`)) continue;
    const [steps, rows, records] = [plan.steps.length, plan.changes.length, ledger.changes.length];
    const failure = attempt(() => planProject(context, project, folders, choice));
    if (!failure) continue;
    [plan.steps.length, plan.changes.length] = [steps, rows];
    // A record of a file that was never written would read as its deletion.
    ledger.rollBack(records);
    const [{ account, path }, reason] = [folders[0], describeProblem(failure.problems[0])];
    plan.changes.push({ target: account.name, kind: "memory", name: project, status: "conflict", path, reason });
  }
  const merging = plan.changes.filter((change) => change.kind === "memory" && isPending(change));
  if (merging.length > 0) warnOfNamesakes(context, accounts, new Set(merging.map(({ name }) => name.split("/")[0])));
}

/** A folder's name cannot be turned back into a path, and two projects can have the same one. */
function warnOfNamesakes(context: Context, accounts: Target[], projects: Set<string>): void {
  const paths = accounts.flatMap((account) => {
    const { servers, memory } = account.layout;
    if (!servers || !memory?.projectsAt) return [];
    const config = attempt(() => loadConfig({ path: mainFile(servers), format: servers.format }));
    return config instanceof Failure ? [] : Object.keys(valueAt(config.value, memory.projectsAt) ?? {});
  });
  for (const [project, namesakes] of Map.groupBy(new Set(paths), layoutOf(accounts[0]).projectName)) {
    if (namesakes.length < 2 || !projects.has(project)) continue;
    warn(context, `The memory folder ${project} stands for different projects: ${namesakes.join(" and ")}.`);
  }
}
