// Instructions and memory indexes that an agent loads in part, or not at all.

import { dirname, join, relative } from "@std/path";
import { linesOf, normalize } from "../../formats/prose.ts";
import { type Environment, expandPath } from "../../host/environment.ts";
import { readText, realPath } from "../../host/files.ts";
import type { InstructionRule } from "../../model/adapter.ts";
import type { Problem } from "../../model/problem.ts";
import type { Target } from "../../model/target.ts";
import { cutOf, maskOf, sizeOf } from "../../plan/instruction_rules.ts";
import { memoryFolders } from "../../plan/memory/folders.ts";
import { locate } from "../../sources/targets.ts";
import { type Finding, finding, orReport, type Subject } from "./finding.ts";

export function checkInstructions({ workspace: { environment }, targets, profile, project }: Subject): Finding[] {
  const findings: Finding[] = [];
  for (const { name, adapter, layout } of targets) {
    const inProject = project ? orReport(findings, [name], () => locate(environment, adapter, { project })) : undefined;
    for (const rule of [profile && layout, inProject].flatMap((scope) => scope?.instructionRules ?? [])) {
      const cut = cutOf(rule, layout);
      if (cut) findings.push(finding("warn", [name], cut));
      if (!orReport(findings, [name], () => isLost(environment, rule))) continue;
      findings.push(finding(rule.file === layout.instructions ? "fail" : "warn", [name], masked(rule)));
    }
  }
  return findings;
}

/** Whether the file is masked, and its text reaches the agent in no other way. */
function isLost(environment: Environment, rule: InstructionRule): boolean {
  const { file, maskedBy = [], imports } = rule;
  if (!maskOf(rule) || sizeOf(file) <= 0) return false;
  const textOf = (path: string): string => normalize(readText(path) ?? "").trim();
  const names = (from: string, to: string): boolean =>
    [...textOf(from).matchAll(/(?<!\S)@(\S*[^\s.,;:)])/g)]
      .some(([, path]) => realPath(expandPath(environment, dirname(from), path)) === realPath(to));
  // A file that imports its own mask holds only what is meant for another agent.
  return !maskedBy.filter((mask) => sizeOf(mask) > 0)
    .some((mask) => textOf(mask).includes(textOf(file)) || (imports && names(mask, file)) || names(file, mask));
}

function masked(rule: InstructionRule): Problem {
  const mask = maskOf(rule)!;
  const remedy = rule.imports
    ? `Add this line to that file:  @${relative(dirname(mask), rule.file).replaceAll("\\", "/")}`
    : "Join the two files, and remove one of them.";
  return { code: "instructions-masked", where: rule.file, message: `it is not loaded, because ${mask} exists`, remedy };
}

export function checkMemory(subject: Subject): Finding[] {
  const findings: Finding[] = [];
  for (const target of subject.targets.filter(({ layout }) => layout.memory)) {
    const { index, indexLines } = target.layout.memory!;
    for (const folder of orReport(findings, [target.name], () => foldersOf(subject, target)) ?? []) {
      const where = realPath(join(folder, index));
      const { length } = linesOf(orReport(findings, [target.name], () => readText(where)) ?? "");
      if (length <= indexLines) continue;
      const message = `only the first ${indexLines} of its ${length} lines are loaded`;
      const remedy = "Merge or remove entries, and keep details in the files that it lists.";
      findings.push(finding("warn", [target.name], { code: "memory-index-cut", where, message, remedy }));
    }
  }
  return findings;
}

function foldersOf({ profile, project }: Subject, target: Target): string[] {
  const { projectsDir, projectName, folder } = target.layout.memory!;
  if (!profile) return [join(projectsDir, projectName(project!), folder)];
  return [...memoryFolders([target]).values()].flatMap(([{ real }]) => real ?? []);
}
