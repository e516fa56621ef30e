import { attempt, Failure, type Problem } from "../../model/problem.ts";
import type { Target } from "../../model/target.ts";
import type { Profile } from "../../sources/profile.ts";
import type { Workspace } from "../../store/workspace.ts";

/** `fail`: something does not work at all. `warn`: it works in part, or may be meant. */
export type Level = "fail" | "warn";

/** Safe to print: it holds names and paths, never a value from a config. */
export interface Finding {
  level: Level;
  code: string;
  /** The server or skill that it is about. */
  name?: string;
  /** Empty when it is about agb's own files. */
  targets: string[];
  places: string[];
  message: string;
  remedy: string;
}

/** What is looked at. */
export interface Subject {
  workspace: Workspace;
  targets: Target[];
  /** Missing when only a project is looked at. */
  profile?: Profile;
  project?: string;
}

export function finding(level: Level, targets: string[], problem: Problem & { name?: string }): Finding {
  const { code, name, where, message, remedy = "Correct it, then run agb doctor again." } = problem;
  return { level, code, name, targets, places: where ? [where] : [], message, remedy };
}

/** The result of `read`. If it fails, that joins `findings` instead. */
export function orReport<T>(findings: Finding[], targets: string[], read: () => T): T | undefined {
  const result = attempt(read);
  if (!(result instanceof Failure)) return result;
  findings.push(...result.problems.map((problem) => finding("fail", targets, problem)));
}

/** Joins findings that differ only in targets, places and level, and puts failures first. */
export function fold(findings: Finding[]): Finding[] {
  const groups = Map.groupBy(findings, ({ code, name, places, message, remedy }) =>
    // Without a name, only the place tells what a finding is about.
    JSON.stringify([code, name ?? places, message, remedy]));
  const folded = [...groups.values()].map((alike): Finding => ({
    ...alike[0],
    level: alike.some(({ level }) => level === "fail") ? "fail" : "warn",
    targets: [...new Set(alike.flatMap(({ targets }) => targets))],
    places: [...new Set(alike.flatMap(({ places }) => places))],
  }));
  return folded.sort((a, b) => Number(a.level === "warn") - Number(b.level === "warn"));
}
