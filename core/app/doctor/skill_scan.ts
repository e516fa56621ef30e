// Finding everything in a skills folder that is meant to be a skill, whether or not an agent would.

import { child, listFolder, realPath, refuseDangling, statOf } from "../../host/files.ts";
import { attempt, Failure, type Problem } from "../../model/problem.ts";
import type { SkillFlaw } from "../../model/skill_flaws.ts";
import { type Inspection, inspectSkill } from "../../plan/skills/front_matter.ts";

const ENTRY_FILE = "SKILL.md";
/** As deep as Codex looks. */
const DEEPEST = 6;

export interface FoundSkill extends Inspection {
  root: string;
  folder: string;
  /** Its SKILL.md as the agent reaches it, and with its folder's links resolved. */
  file: string;
  source: string;
}

export interface Scan {
  skills: FoundSkill[];
  problems: Problem[];
}

/** Gives a function that scans a folder. Each folder and each file is read once, however many agents reach it. */
export function createScanner(): (root: string) => Scan {
  const scans = new Map<string, Scan>();
  const inspections = new Map<string, Inspection | Failure>();

  function inspect(source: string): Inspection {
    const found = inspections.getOrInsertComputed(source, inspectSkill);
    if (found instanceof Failure) throw found;
    return found;
  }

  function scan(root: string): Scan {
    const result: Scan = { skills: [], problems: [] };
    const searched = new Set([realPath(root)]);
    function noting(action: () => void): void {
      const outcome = attempt(action);
      if (outcome instanceof Failure) result.problems.push(...outcome.problems);
    }

    function visitAll(parent: string, depth: number): void {
      for (const entry of listFolder(parent) ?? []) {
        if (!entry.isFile && entry.name !== "node_modules") noting(() => visit(parent, entry, depth));
      }
    }

    function visit(parent: string, { name: folder, isSymlink }: Deno.DirEntry, depth: number): void {
      const path = child(parent, folder);
      if (isSymlink) refuseDangling(path);
      if (isSymlink && !statOf(path)?.isDirectory) return;
      const [real, entryName, isDotted] = [realPath(path), entryIn(path), folder.startsWith(".")];
      if (entryName) {
        const [file, source] = [child(path, entryName), child(real, entryName)];
        const found = inspect(source);
        const flaws: SkillFlaw[] = [...found.flaws];
        if (entryName !== ENTRY_FILE) flaws.push("miscased-file");
        if (depth > 1) flaws.push("nested");
        if (isDotted) flaws.push("dot-folder");
        result.skills.push({ ...found, flaws, root, folder, file, source });
      } else if (!isDotted && depth < DEEPEST && !searched.has(real)) {
        // Dot-folders hold a repository's history or an agent's built-in skills.
        searched.add(real);
        visitAll(path, depth + 1);
      }
    }

    noting(() => visitAll(root, 1));
    return result;
  }

  return (root) => scans.getOrInsertComputed(root, scan);
}

function entryIn(folder: string): string | undefined {
  if (statOf(child(folder, ENTRY_FILE))) return ENTRY_FILE;
  return listFolder(folder)?.find(({ name }) => name.toLowerCase() === ENTRY_FILE.toLowerCase())?.name;
}
