import { DELIMITER, extname, isAbsolute } from "@std/path";
import { join } from "../model/paths.ts";
import { type Environment, variablesOn } from "./environment.ts";

/** The file that a command name stands for. The current folder is never searched: it may be a stranger's project. */
export function findCommand(environment: Pick<Environment, "vars" | "os">, command: string): string | undefined {
  const isWindows = environment.os === "windows";
  const { PATH = "", PATHEXT = ".EXE;.CMD;.BAT" } = variablesOn(environment.os, environment.vars);
  // PATHEXT also lists scripts such as `.js`, which only a shell can start.
  const programEndings = PATHEXT.split(";").filter((ending) => /^\.(com|exe|bat|cmd)$/i.test(ending));
  const endings = isWindows && !extname(command) ? programEndings : [""];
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
  const listeners = signals.map((signal) => {
    // A terminal sends its keys' signals to the child too, and agents take a second Ctrl+C for "quit".
    const isFromKeyboard = ["SIGINT", "SIGQUIT", "SIGBREAK"].includes(signal) && Deno.stdin.isTerminal();
    const listener = (): void => {
      try {
        if (!isFromKeyboard) child.kill(signal);
      } catch {
        // It has just ended.
      }
    };
    Deno.addSignalListener(signal, listener);
    return () => Deno.removeSignalListener(signal, listener);
  });
  const child = new Deno.Command(path, {
    args,
    env,
    cwd,
    clearEnv: true,
    stdin: "inherit",
    stdout: "inherit",
    stderr: "inherit",
  }).spawn();
  const { code } = await child.status;
  for (const remove of listeners) remove();
  return code;
}
