import { isAbsolute, SEPARATOR } from "@std/path";
import type { Os } from "../model/adapter.ts";
import { join, resolve } from "../model/paths.ts";
import { Failure } from "../model/problem.ts";
import { realPath } from "./files.ts";

/** The process's surroundings as a value, so that nothing else reads them. */
export interface Environment {
  home: string;
  cwd: string;
  os: Os;
  vars: Readonly<Record<string, string>>;
  /** The variables that may move a folder: all of `vars`, or none under `--home`. */
  folderVars: Readonly<Record<string, string>>;
}

export function createEnvironment(given: Record<string, string>, cwd: string, homeFlag?: string): Environment {
  const os = Deno.build.os === "windows" || Deno.build.os === "darwin" ? Deno.build.os : "linux";
  const vars = variablesOn(os, given);
  const home = homeFlag ?? (os === "windows" ? vars.USERPROFILE || vars.HOME : vars.HOME);
  if (!home) {
    throw new Failure({ code: "no-home", message: "no home folder is set", remedy: "Set HOME, or pass --home DIR." });
  }
  return { home: realPath(resolve(cwd, home)), cwd, os, vars, folderVars: homeFlag === undefined ? vars : {} };
}

/** On Windows a name finds its variable in any letter case, such as `PATH` for `Path`. Listings keep the spelling. */
export function variablesOn(os: Os, vars: Environment["vars"]): Environment["vars"] {
  if (os !== "windows") return vars;
  const spellings = new Map(Object.keys(vars).map((name) => [name.toUpperCase(), name]));
  const spelled = (key: string | symbol): string | symbol => spellings.get(String(key).toUpperCase()) ?? key;
  return new Proxy(vars, {
    get: (target, key) => Reflect.get(target, spelled(key)),
    has: (target, key) => Reflect.has(target, spelled(key)),
    getOwnPropertyDescriptor: (target, key) => Reflect.getOwnPropertyDescriptor(target, spelled(key)),
  });
}

/** A copy of the variables, without the one that `name` finds. */
export function withoutVariable({ os, vars }: Environment, name: string): Record<string, string> {
  const fold = (key: string): string => os === "windows" ? key.toUpperCase() : key;
  return Object.fromEntries(Object.entries(vars).filter(([key]) => fold(key) !== fold(name)));
}

/** Resolves a path that a user wrote: `~` is the home, and a relative path starts at `base`. */
export function expandPath({ home }: Environment, base: string, path: string): string {
  return path === "~" || /^~[\\/]/.test(path) ? resolve(home, `.${path.slice(1)}`) : resolve(base, path);
}

export function configHome({ home, folderVars }: Environment): string {
  const moved = folderVars.XDG_CONFIG_HOME;
  return moved && isAbsolute(moved) ? moved : join(home, ".config");
}

/** Returns a function that shortens every path under the home in a text, for people to read. */
export function withTilde({ home }: Environment): (text: string) => string {
  const start = new RegExp(`(?<=^|[\\s(])${RegExp.escape(home + SEPARATOR)}`, "g");
  return (text) => text.replace(start, `~${SEPARATOR}`);
}

/** Tells this machine from others. A Mac's host name changes with its network, so its home's age is used. */
export function machineName({ os, home }: Environment): string {
  return os === "darwin" ? String(Deno.statSync(resolve(home, "..")).birthtime?.getTime()) : Deno.hostname();
}
