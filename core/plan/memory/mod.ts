import { loadConfig } from "../../host/config_file.ts";
import { valueAt } from "../../model/json.ts";
import { isPending } from "../../model/plan.ts";
import { attempt, describeProblem, Failure } from "../../model/problem.ts";
import type { Target } from "../../model/target.ts";
import { type Context, isSelected, warn } from "../board.ts";
import { mainFile } from "../servers/board.ts";
import { planCopiedProject } from "./copied.ts";
import { layoutOf, type MemoryChoice, memoryFolders } from "./folders.ts";
import { planLinkedProject } from "./linked.ts";
import { copiesMemory } from "./mode.ts";
import { orConflict } from "./or_conflict.ts";

/** Plans the shared memory of every project, or with `choice` only that file's project. */
export function planMemory(context: Context, choice?: MemoryChoice): void {
  const { plan } = context;
  const accounts = context.profile.memory?.accounts ?? [];
  if (accounts.length < 2 || !accounts.some(({ name }) => isSelected(context, name))) return;
  const planProject = copiesMemory(context) ? planCopiedProject : planLinkedProject;
  for (const [project, folders] of memoryFolders(accounts)) {
    if (choice && !choice.name.startsWith(`${project}/`)) continue;
    const [{ account, path }] = folders;
    const row = { target: account.name, name: project, path };
    orConflict(context, row, () => planProject(context, project, folders, choice));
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
  const byName = attempt(() => Map.groupBy(new Set(paths), layoutOf(accounts[0]).projectName));
  if (byName instanceof Failure) return warn(context, describeProblem(byName.problems[0]));
  for (const [project, namesakes] of byName) {
    if (namesakes.length < 2 || !projects.has(project)) continue;
    warn(context, `The memory folder ${project} stands for different projects: ${namesakes.join(" and ")}.`);
  }
}
