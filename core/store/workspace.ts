import { basename, dirname, join, resolve, SEPARATOR } from "@std/path";
import { hash } from "../formats/hash.ts";
import { configHome, type Environment, expandPath, machineName } from "../host/environment.ts";
import { isInside, realPath } from "../host/files.ts";

/** The manifest's folder, and everything that agb keeps in it. */
export interface Workspace {
  environment: Environment;
  manifest: string;
  dir: string;
  state: string;
  backups: string;
  conflicts: string;
  /** Names this machine and home. Records made anywhere else are kept, but never acted on. */
  origin: string;
  /** The folder of the portable kit that holds the manifest, if it is in one. */
  kit?: string;
}

export function openWorkspace(environment: Environment, configFlag?: string): Workspace {
  const named = configFlag ?? environment.vars.AGB_CONFIG;
  const path = named
    ? expandPath(environment, environment.cwd, named)
    : join(configHome(environment), "agentbridge", "config.json");
  const dir = realPath(dirname(path));
  return {
    environment,
    manifest: join(dir, basename(path)),
    dir,
    state: join(dir, "sync-state.json"),
    backups: join(dir, "sync-backups"),
    conflicts: join(dir, "conflicts"),
    origin: hash(`${machineName(environment)}\n${environment.home}`),
  };
}

/** A path as it is stored: relative to the workspace or the home where possible, so that those can move. */
export function toPortable({ dir, environment: { home } }: Workspace, path: string): string {
  // A manifest kept in or above the home must not carry the agents' files along when it moves.
  const [name, root] = isInside(dir, path) && !isInside(dir, home) ? ["$config", dir] : ["$home", home];
  return isInside(root, path) ? name + path.slice(root.length).replaceAll(SEPARATOR, "/") : path;
}

export function fromPortable({ dir, environment: { home } }: Workspace, path: string): string {
  return resolve(path.replace(/^\$(config|home)(?=\/|$)/, (root) => root === "$home" ? home : dir));
}
