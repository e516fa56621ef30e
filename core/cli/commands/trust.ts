import { type Review, reviewProject, setTrust } from "../../app/trust.ts";
import { shellWord } from "../../formats/shell.ts";
import { Failure } from "../../model/problem.ts";
import { findProject } from "../../sources/project.ts";
import { EXIT, type Invocation } from "../command.ts";
import { printJson } from "../report.ts";
import { styleOf } from "../style.ts";

export async function run(invocation: Invocation): Promise<number> {
  const { args: [dir], flags, session, terminal } = invocation;
  if (flags.revoke) {
    const project = findProject(session.workspace.environment, dir);
    const { applied } = await setTrust(session, project, undefined);
    return finish(invocation, { project, applied }, "The project is no longer trusted. What was synced stays in it.");
  }

  const review = reviewProject(session, dir);
  if (!flags.json) terminal.out(describe(invocation, review));
  const isGranted = review.isTrusted || flags.yes ||
    (!flags.json && terminal.confirm?.("Trust these? Agents will run them as you."));
  if (!isGranted) {
    const remedy = `To trust it without a question: agb trust ${shellWord(dir)} --yes`;
    throw new Failure({ code: "not-trusted", where: review.project, message: "it was not trusted", remedy });
  }
  const { applied } = await setTrust(session, review.project, review.trust);
  const { project, servers, skills } = review;
  return finish(
    invocation,
    { project, servers, skills, applied },
    `Trusted. To sync it: agb sync --project ${shellWord(dir)}`,
  );
}

function finish(invocation: Invocation, result: { applied: boolean; [key: string]: unknown }, done: string): number {
  if (invocation.flags.json) printJson(invocation, result);
  else invocation.terminal.out(result.applied ? done : "Nothing was written.");
  return EXIT.ok;
}

function describe(invocation: Invocation, { project, servers, skills }: Review): string {
  const { clean, paint } = styleOf(invocation);
  const oneLine = (text: string): string => clean(text).replaceAll("\n", " ");
  return [
    clean(project),
    ...servers.flatMap(({ name, trusted, lines }) => [
      `  server ${paint("bold", oneLine(name))}${trusted ? " (already trusted)" : ""}`,
      ...lines.map((line) => `    ${oneLine(line)}`),
    ]),
    ...skills.map((name) => `  skill ${paint("bold", oneLine(name))}`),
    ...servers.length + skills.length === 0 ? ["  It has no servers or skills yet."] : [],
    "",
  ].join("\n");
}
