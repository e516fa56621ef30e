import { join } from "@std/path";
import { configHome, type Environment } from "../../host/environment.ts";
import { child, isInside, listFolder, lstatOf, realPath, statOf } from "../../host/files.ts";
import type { BridgeConfig } from "../../model/bridge.ts";
import { LIMITS } from "../../model/limits.ts";
import { attempt, Failure } from "../../model/problem.ts";
import { ENTRY_FILE, locate, type SkillFolder, type SourceName } from "./files.ts";
import { describe, readEntry, type Skill } from "./skill.ts";

export type Source = { source: SourceName; path: string };

/** The skills at one moment. Only names and descriptions are kept: files are read when they are asked for. */
export interface Catalogue {
  /** In order of priority. */
  sources: Source[];
  /** In order of name. */
  skills: Map<string, Skill>;
  warnings: string[];
  /** Folders and files, existing or not, in or at which a change may alter the catalogue. */
  watched: string[];
}

/** Finds the skills of a project, a config and a user. Whatever cannot be read becomes a warning. */
export function readCatalogue(config: BridgeConfig, workdir: string, environment: Environment): Catalogue {
  const catalogue: Catalogue = { sources: [], skills: new Map(), warnings: [], watched: [] };
  const { enabled, directory, named, shared } = config.skills;
  if (!enabled) return catalogue;
  addFolder(catalogue, "project", join(workdir, ".agents", "skills"));
  addFolder(catalogue, "managed", directory);
  for (const [name, folder] of named) {
    addSource(catalogue, "managed", folder);
    addSkill(catalogue, { name, source: "managed", sourcePath: folder, folder });
  }
  if (shared) addFolder(catalogue, "managed", shared);
  addFolder(catalogue, "global", join(configHome(environment), "agents", "skills"));
  const skills = new Map([...catalogue.skills].sort(([a], [b]) => a < b ? -1 : 1));
  return { ...catalogue, skills, watched: [...new Set(catalogue.watched)] };
}

/** Whether two catalogues give the same lists of tools and resources. It reads no file. */
export function listsAlike(before: Catalogue, after: Catalogue): boolean {
  return before.skills.size === after.skills.size &&
    before.skills.values().every(({ name, description }) => after.skills.get(name)?.description === description);
}

/** The `skills` part of the bridge's status. */
export function skillsStatus(catalogue: Catalogue): { count: number; warnings: string[]; sources: Source[] } {
  return { count: catalogue.skills.size, warnings: catalogue.warnings, sources: catalogue.sources };
}

function addSource(catalogue: Catalogue, source: SourceName, path: string): void {
  catalogue.sources.push({ source, path });
  catalogue.watched.push(path, realPath(path));
}

function addFolder(catalogue: Catalogue, source: SourceName, sourcePath: string): void {
  addSource(catalogue, source, sourcePath);
  const entries = attempt(() => listFolder(sourcePath) ?? []);
  if (entries instanceof Failure) return warn(catalogue, entries);
  if (entries.length > LIMITS.skills) {
    catalogue.warnings.push(`${sourcePath}: it is over the limit of ${LIMITS.skills} skills`);
    return;
  }
  for (const { name, isFile } of entries) {
    if (isFile || name.startsWith(".")) continue;
    addSkill(catalogue, { name, source, sourcePath, folder: child(sourcePath, name) });
  }
}

function addSkill(catalogue: Catalogue, found: SkillFolder): void {
  const { name, folder, sourcePath } = found;
  if (catalogue.skills.has(name)) return;
  const failure = attempt(() => {
    // A link to a file, such as a README, is no more a skill than the file is.
    if (lstatOf(folder)?.isSymlink && statOf(folder)?.isFile) return;
    const entry = locate(found, ENTRY_FILE);
    if (!isInside(sourcePath, entry)) catalogue.watched.push(entry);
    catalogue.skills.set(name, { ...found, description: describe(name, readEntry(found)) });
  });
  if (failure) warn(catalogue, failure);
}

function warn(catalogue: Catalogue, { problems }: Failure): void {
  catalogue.warnings.push(...problems.map(({ where, message }) => `${where}: ${message}`));
}
