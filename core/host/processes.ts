import { DELIMITER, isAbsolute } from "@std/path";
import { isWithheld } from "../model/expansion.ts";
import { join } from "../model/paths.ts";
import { Failure, messageOf } from "../model/problem.ts";
import { type Environment, variablesOn, withoutVariable } from "./environment.ts";

/** Windows starts these by itself. PATHEXT also lists scripts such as `.js`, which only a shell can start. */
const PROGRAM_ENDING = /\.(com|exe|bat|cmd)$/i;

/** The file that a command name stands for. The current folder is never searched: it may be a stranger's project. */
export function findCommand(environment: Pick<Environment, "vars" | "os">, command: string): string | undefined {
  const isWindows = environment.os === "windows";
  const { PATH = "", PATHEXT = ".EXE;.CMD;.BAT" } = variablesOn(environment.os, environment.vars);
  const programEndings = PATHEXT.split(";").filter((ending) => PROGRAM_ENDING.test(ending));
  const endings = isWindows && !PROGRAM_ENDING.test(command) ? programEndings : [""];
  const folders = PATH.split(DELIMITER).map((folder) => isWindows ? folder.replaceAll('"', "") : folder)
    .filter(isAbsolute);
  const bases = isAbsolute(command) ? [command] : folders.map((folder) => join(folder, command));
  return bases.flatMap((base) => endings.map((ending) => base + ending)).find((path) => {
    try {
      const { isFile, mode } = Deno.statSync(path);
      return isFile && (isWindows || (mode! & 0o111) !== 0);
    } catch {
      return false;
    }
  });
}

/** Where PATH has no `node`, `deno run` adds a folder with a stand-in, which programs started elsewhere do not get. */
export function withoutNodeShim(environment: Environment): Environment {
  const { os, vars } = environment;
  if (!vars.DENO_NODE_SHIM_ACTIVE || !vars.PATH) return environment;
  const PATH = vars.PATH.split(DELIMITER).filter((folder) => !folder.endsWith("node_compat_bin")).join(DELIMITER);
  return { ...environment, vars: variablesOn(os, { ...withoutVariable(environment, "PATH"), PATH }) };
}

/** The variables for a program that agb uses, such as git or a browser: all but agb's own secrets. */
export function toolVariables({ vars }: Environment): Record<string, string> {
  return Object.fromEntries(Object.entries(vars).filter(([name]) => !isWithheld(name)));
}

/** Runs a program on this terminal as if it were this process, and returns its exit code. */
export async function runInForeground(
  path: string,
  args: string[],
  env: Record<string, string>,
  cwd: string,
): Promise<number> {
  const signals: Deno.Signal[] = Deno.build.os === "windows"
    ? ["SIGINT", "SIGBREAK"]
    : ["SIGINT", "SIGQUIT", "SIGTERM", "SIGHUP", "SIGUSR1", "SIGUSR2"];
  let child: Deno.ChildProcess | undefined;
  const removers = signals.map((signal) => {
    // A terminal sends its keys' signals to the child too, and agents take a second Ctrl+C for "quit".
    const isFromKeyboard = ["SIGINT", "SIGQUIT", "SIGBREAK"].includes(signal) && Deno.stdin.isTerminal();
    const listener = (): void => {
      try {
        if (!isFromKeyboard) child?.kill(signal);
      } catch {
        // It has just ended.
      }
    };
    Deno.addSignalListener(signal, listener);
    return () => Deno.removeSignalListener(signal, listener);
  });
  try {
    const terminal = { stdin: "inherit", stdout: "inherit", stderr: "inherit" } as const;
    child = new Deno.Command(path, { args, env, cwd, clearEnv: true, ...terminal }).spawn();
    return (await child.status).code;
  } catch (error) {
    const remedy = "Check that it starts by itself. A script needs the program that its first line names.";
    throw new Failure({ code: "cannot-start", where: path, message: `cannot start it: ${messageOf(error)}`, remedy });
  } finally {
    for (const remove of removers) remove();
  }
}
