// A project's files come from whoever wrote the repository. Nothing in them is acted on without the user's trust,
// and nothing may lead a write out of the project.

import { shellWord } from "../formats/shell.ts";
import { isInside, realPath } from "../host/files.ts";
import { valueAt } from "../model/json.ts";
import { isPending } from "../model/plan.ts";
import { Failure, type Problem } from "../model/problem.ts";
import { trustedProjects } from "../store/trust.ts";
import { trustsEntry } from "../store/trust_prints.ts";
import { type Board, type Context, warn } from "./board.ts";
import { warnOfCutInstructions } from "./instruction_rules.ts";
import type { ServerBoard } from "./servers/board.ts";
import type { SkillBoard } from "./skills/board.ts";

export function untrustedProblem(project: string, message: string): Problem {
  return { code: "untrusted", message, remedy: `Review it:  agb trust ${shellWord(project)}` };
}

/** Marks as invalid the servers that are not trusted just as they stand. */
export function guardServers(context: Context, board: ServerBoard): void {
  const project = context.profile.project!;
  const trust = trustedProjects(context.workspace).get(project);
  const { library } = board;
  for (const name of library.items.keys()) {
    if (trustsEntry(trust, name, library.entryOf(name)!)) continue;
    const wasTrusted = valueAt(trust?.servers, [name]);
    const message = wasTrusted ? "it has changed since you trusted it" : "you have not trusted it yet";
    library.invalid!.set(name, untrustedProblem(project, message));
  }
  confine(project, board);
}

/** Marks every skill as invalid until the project is trusted. */
export function guardSkills(context: Context, board: SkillBoard): void {
  const project = context.profile.project!;
  const isTrusted = trustedProjects(context.workspace).get(project)?.skills;
  for (const name of isTrusted ? [] : board.library.items.keys()) {
    board.library.invalid!.set(name, untrustedProblem(project, "you have not trusted this project yet"));
  }
  confine(project, board);
}

function outside(where: string): Problem {
  const remedy = "Remove the link that leads there.";
  return { code: "outside-project", where, message: "a link in the project leads to this place outside it", remedy };
}

function confine<V>(project: string, { places }: Board<V>): void {
  for (const place of places) {
    const path = realPath(place.pathOf(""));
    if (!isInside(project, path)) place.problem = outside(path);
  }
}

/** The last check of any plan for a project. */
export function finishProject(context: Context): void {
  const { plan, profile, workspace } = context;
  const stray = plan.steps.find(({ path }) => !isInside(profile.project!, path) && !isInside(workspace.dir, path));
  if (stray) throw new Failure(outside(stray.path));
  if (plan.changes.some((change) => change.kind === "mcp" && isPending(change) && change.status !== "remove")) {
    warn(context, "Codex and Claude Code still ask whether you trust this project. agb does not answer for you.");
  }
  warnOfCutInstructions(context);
}
