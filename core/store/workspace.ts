import { resolve, SEPARATOR } from "@std/path";
import { hash } from "../formats/hash.ts";
import { configHome, type Environment, expandPath, machineName } from "../host/environment.ts";
import { isInside, realPath } from "../host/files.ts";
import { basename, dirname, join } from "../model/paths.ts";
import { readStored } from "./stored_json.ts";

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
  const kit = kitAround(dir);
  return {
    environment,
    kit,
    manifest: join(dir, basename(path)),
    dir,
    state: join(dir, "sync-state.json"),
    backups: join(dir, "sync-backups"),
    conflicts: join(dir, "conflicts"),
    origin: kit ? "kit" : hash(`${machineName(environment)}\n${environment.home}`),
  };
}

export const KIT_MARKER = "kit.json";

/** The kit whose data folder this is, if it is one. */
export function kitAround(dir: string): string | undefined {
  const remedy = 'Replace its content with: { "version": 1 }';
  return basename(dir) === "data" && readStored(join(dir, KIT_MARKER), 1, remedy) ? dirname(dir) : undefined;
}

/** A path as it is stored: relative to the workspace or the home where possible, so that those can move. */
export function toPortable({ dir, kit, environment: { home } }: Workspace, path: string): string {
  if (kit && isInside(kit, path)) return under("$kit", kit, path);
  // A manifest kept in or above the home must not carry the agents' files along when it moves.
  if (isInside(dir, path) && !isInside(dir, home)) return under("$config", dir, path);
  return !kit && isInside(home, path) ? under("$home", home, path) : path;
}

function under(name: string, root: string, path: string): string {
  const rest = path.slice(root.length);
  return name + (SEPARATOR === "/" ? rest : rest.replaceAll(SEPARATOR, "/"));
}

export function fromPortable({ dir, kit, environment: { home } }: Workspace, path: string): string {
  const roots: Record<string, string> = { $kit: kit ?? dir, $config: dir, $home: home };
  return resolve(path.replace(/^\$(kit|config|home)(?=\/|$)/, (root) => roots[root]));
}
