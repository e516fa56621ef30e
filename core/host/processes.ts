import { DELIMITER, extname, isAbsolute, join } from "@std/path";
import type { Environment } from "./environment.ts";

/** A variable's value. Windows ignores the case of names, and spells this one `Path`. */
export function variableOf({ vars, os }: Pick<Environment, "vars" | "os">, name: string): string | undefined {
  return vars[name] ??
    (os === "windows" ? Object.entries(vars).find(([key]) => key.toUpperCase() === name)?.[1] : undefined);
}

/** The file that a command name stands for. The current folder is never searched: it may be a stranger's project. */
export function findCommand(environment: Pick<Environment, "vars" | "os">, command: string): string | undefined {
  const isWindows = environment.os === "windows";
  const endings = isWindows && !extname(command)
    ? (variableOf(environment, "PATHEXT") ?? ".EXE;.CMD;.BAT").split(";")
    : [""];
  const folders = (variableOf(environment, "PATH") ?? "").split(DELIMITER).filter(isAbsolute);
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
