import { httpUrl } from "../model/http.ts";
import type { Environment } from "./environment.ts";
import { findCommand, toolVariables } from "./processes.ts";
import { within } from "./timing.ts";

/** Windows' `start` exists only in a shell, which would read the `&` of a query. */
const OPENERS = { linux: ["xdg-open"], darwin: ["open"], windows: ["rundll32", "url.dll,FileProtocolHandler"] };

/** A browser that is started directly keeps running, so an opener that has not failed by now has worked. */
const PATIENCE_MS = 1000;

/** Opens an http or https address with the program in `BROWSER`, or the system's. False if that did not work. */
export async function openInBrowser(environment: Environment, address: string | URL): Promise<boolean> {
  const { os, vars } = environment;
  const url = httpUrl(address);
  if (!url) return false;
  return await launch(environment, [...vars.BROWSER ? [vars.BROWSER] : OPENERS[os], url.href]);
}

/** Shows a folder in the system's file manager. False if that did not work. */
export function openInFileManager(environment: Environment, folder: string): Promise<boolean> {
  return launch(environment, [...OPENERS[environment.os], folder]);
}

async function launch(environment: Environment, [command, ...args]: string[]): Promise<boolean> {
  const path = findCommand(environment, command);
  // A batch file is run by a shell.
  if (!path || /\.(cmd|bat)$/i.test(path)) return false;
  const env = toolVariables(environment);
  try {
    const quiet = { stdin: "null", stdout: "null", stderr: "null" } as const;
    const child = new Deno.Command(path, { args, env, clearEnv: true, detached: true, ...quiet }).spawn();
    child.unref();
    return (await within(PATIENCE_MS, child.status))?.success ?? true;
  } catch {
    return false;
  }
}
