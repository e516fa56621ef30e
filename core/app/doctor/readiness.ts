// Whether a server could start, judged without starting it.

import { resolve } from "@std/path";
import type { Environment } from "../../host/environment.ts";
import { seemsFolder } from "../../host/files.ts";
import { findCommand } from "../../host/processes.ts";
import { launchesBridge, usesCredentials } from "../../model/bridge.ts";
import { expandText, valueOf } from "../../model/expansion.ts";
import { isHarmless } from "../../model/harmless.ts";
import { attempt, Failure, type Problem } from "../../model/problem.ts";
import { formatText, type StdioServer, type Text, variablesOf } from "../../model/server.ts";
import type { Workspace } from "../../store/workspace.ts";
import type { Definition } from "./definitions.ts";

/** Everything that keeps each server from starting. Those that are ready are left out. */
export async function findObstacles(
  workspace: Workspace,
  definitions: Definition[],
): Promise<Map<Definition, Problem[]>> {
  const obstacles = new Map<Definition, Problem[]>();
  const locate = commandFinder(workspace.environment);
  for (const definition of definitions) {
    const { server } = definition.upstream;
    const problems = [
      ...unsetVariables(workspace.environment, definition),
      ...server.transport === "stdio" ? missingProgram(workspace.environment, definition, server, locate) : [],
      ...usesCredentials(definition.upstream)
        ? await (await import("./credentials.ts")).missingCredentials(workspace, definition)
        : [],
    ];
    if (problems.length > 0) obstacles.set(definition, problems);
  }
  return obstacles;
}

function unsetVariables({ vars }: Environment, { upstream: { name, server } }: Definition): Problem[] {
  // The bridge's entry also forwards variables that may be unset. Its server is checked as it is declared.
  const needed = launchesBridge(server) ? [] : variablesOf(server).filter((variable) => variable.default === undefined);
  return [...new Set(needed.map(({ env }) => env))].filter((env) => !valueOf(vars, env)).map((env) => ({
    code: "unset-variable",
    message: `server "${name}" needs ${env}, which is not set`,
    remedy: `Set ${env} where the agent starts.`,
  }));
}

type Finder = (command: string, path?: string) => boolean;

/** Most servers share a few commands, so each is looked for once. */
function commandFinder({ os, vars }: Environment): Finder {
  const known = new Map<string, boolean>();
  const endings: Environment["vars"] = vars.PATHEXT ? { PATHEXT: vars.PATHEXT } : {};
  return (command, PATH = vars.PATH ?? "") =>
    known.getOrInsertComputed(`${command}\n${PATH}`, () => !!findCommand({ os, vars: { ...endings, PATH } }, command));
}

function missingProgram(
  { os, vars }: Environment,
  definition: Definition,
  server: StdioServer,
  exists: Finder,
): Problem[] {
  const { upstream: { name }, folder } = definition;
  const ownPath = Object.keys(server.env).find((key) => (os === "windows" ? key.toUpperCase() : key) === "PATH");
  const texts = [server.command, server.cwd, ownPath ? server.env[ownPath] : undefined];
  const filled = attempt(() => texts.map((text) => text && expandText(vars, name, text)));
  // An unset variable has a finding of its own.
  if (filled instanceof Failure) return [];
  const [command = "", cwd = "", path] = filled;
  const start = resolve(folder, cwd);
  if (!seemsFolder(start)) {
    const message = `server "${name}" starts in ${shown(server.cwd ?? [folder], "a folder")}, which does not exist`;
    return [{ code: "missing-folder", message, remedy: 'Create it, or correct "cwd".' }];
  }
  const isPath = /[\\/]/.test(command);
  if (exists(isPath ? resolve(start, command) : command, path)) return [];
  const fault = isPath ? "is not a program" : "is not on PATH";
  const message = `server "${name}" runs ${shown(server.command, "a command")}, which ${fault}`;
  const remedy = /^(npx|uvx)$/.test(command)
    ? "Install it, or start the agent with agb run, which can provide it."
    : /\s/.test(command) && !isPath
    ? 'Keep only the program in "command", and its arguments apart.'
    : 'Install it, or correct "command".';
  return [{ code: "missing-command", message, remedy }];
}

/** The text as it is written, unless it could hold a credential. */
function shown(text: Text, otherwise: string): string {
  return isHarmless(formatText(text).replace(/\$\{\w+\}/g, "")) ? `"${formatText(text)}"` : otherwise;
}
