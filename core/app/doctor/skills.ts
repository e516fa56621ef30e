import { join } from "@std/path";
import { loadValues } from "../../host/config_file.ts";
import { child } from "../../host/files.ts";
import type { SkillsLayout, SkillSwitch } from "../../model/adapter.ts";
import { SKILL_FLAWS, type SkillFlaw } from "../../model/skill_flaws.ts";
import type { Target } from "../../model/target.ts";
import { mainFile } from "../../plan/servers/board.ts";
import { inspectSkill } from "../../plan/skills/front_matter.ts";
import { hiddenBy } from "../../plan/skills/switches.ts";
import { type Finding, finding, orReport, type Subject } from "./finding.ts";
import { createScanner, type FoundSkill, type Scan } from "./skill_scan.ts";

/** The skills that an agent skips, has switched off, or has twice. */
export function checkSkills(subject: Subject): Finding[] {
  const scan = createScanner();
  return subject.targets.flatMap((target) => target.layout.skills ? checkTarget(subject, target, scan) : []);
}

function checkTarget(subject: Subject, target: Target, scan: (root: string) => Scan): Finding[] {
  const { profile, project } = subject;
  const layout = target.layout.skills!;
  const { dir, alsoReads = [], projectDirs = [], hide, byFolder } = layout;
  const roots = [...profile ? [dir, ...alsoReads] : [], ...project ? projectDirs.map((at) => join(project, at)) : []];
  const scans = [...new Set(roots)].map(scan);
  const findings = scans.flatMap(({ problems }) => problems).map((problem) => finding("warn", [target.name], problem));
  const isHidden = hide && orReport(findings, [target.name], () => hiddenTest(hide));

  const offered: FoundSkill[] = [];
  for (const paths of Map.groupBy(scans.flatMap(({ skills }) => skills), ({ source }) => source).values()) {
    // One good path to a skill is enough.
    const skill = paths.find((one) => flawsFor(layout, one).length === 0) ?? paths[0];
    const flaws = flawsFor(layout, skill);
    findings.push(...flaws.map((flaw) => skipped(subject, target, skill, flaw)));
    if (flaws.length > 0) continue;
    if (isHidden && paths.every(isHidden)) findings.push(hidden(subject, target, skill));
    else offered.push(skill);
  }
  for (const [name, twins] of Map.groupBy(offered, ({ name, folder }) => !byFolder && name || folder)) {
    const differ = twins.some(({ text }) => text !== twins[0].text);
    if (differ || (twins.length > 1 && layout.offersBoth)) findings.push(duplicate(target.name, layout, name, twins));
  }
  return findings;
}

/** What keeps this agent from loading a skill. */
function flawsFor({ rejects = [], dotFoldersIn = [] }: SkillsLayout, { flaws, root }: FoundSkill): SkillFlaw[] {
  const isExcused = (flaw: SkillFlaw): boolean =>
    flaw === "dot-folder" && dotFoldersIn.some((end) => root.endsWith(join("/", end)));
  return flaws.filter((flaw) => rejects.includes(flaw) && !isExcused(flaw));
}

function skipped(subject: Subject, target: Target, skill: FoundSkill, flaw: SkillFlaw): Finding {
  const { dir, alsoReads = [] } = target.layout.skills!;
  const [name, [fault, remedy]] = [skill.folder, SKILL_FLAWS[flaw]];
  const isPosition = flaw === "nested" || flaw === "dot-folder";
  // What lies in a folder that it merely also reads may be meant for another agent.
  const mayBeMeant = flaw === "dot-folder" || (skill.root !== dir && alsoReads.includes(skill.root));
  return finding(mayBeMeant ? "warn" : "fail", [target.name], {
    code: flaw,
    name,
    where: isPosition ? skill.file : originalOf(subject, skill),
    message: `skill "${name}" is not loaded: its SKILL.md ${fault}`,
    remedy,
  });
}

/** The file to edit, which for a copy of a profile's skill is its source. */
function originalOf({ profile }: Subject, { folder, source, text }: FoundSkill): string {
  const declared = profile?.skills.get(folder);
  const original = declared && inspectSkill(child(declared.path, "SKILL.md"));
  return original && "text" in original && original.text === text ? child(declared.path, "SKILL.md") : source;
}

function hiddenTest(hide: SkillSwitch): (skill: FoundSkill) => boolean {
  const isHidden = hiddenBy(loadValues(mainFile(hide), hide.format), hide);
  return ({ name, folder, file, source }) =>
    [file, source].some((path) => isHidden(!hide.byFolder && name || folder, path));
}

function hidden({ profile }: Subject, target: Target, { folder: name }: FoundSkill): Finding {
  const about = { code: "hidden-skill", name };
  if (profile?.skillOverrides.get(target.name)?.get(name)?.hidden) {
    const remedy = 'To offer it again, remove "hidden" from its override, then run: agb sync';
    const message = `skill "${name}" is hidden by the profile`;
    return finding("warn", [target.name], { ...about, where: profile.manifest.path, message, remedy });
  }
  const hide = target.layout.skills!.hide!;
  const message = `skill "${name}" is hidden by the agent's own switch`;
  const remedy = `To offer it again, remove it from "${hide.at.join(".")}".`;
  return finding("warn", [target.name], { ...about, where: mainFile(hide), message, remedy });
}

function duplicate(target: string, { offersBoth, prefers }: SkillsLayout, name: string, twins: FoundSkill[]): Finding {
  const [winner, rival] = twins.filter(({ root }) => root === prefers);
  const outcome = offersBoth
    ? "each is offered"
    : `only ${winner && !rival ? `the one in ${prefers}` : "one of them"} is offered`;
  const message = `${twins.length} skills are called "${name}", and ${outcome}`;
  const remedy = "Rename or remove all but one.";
  const places = twins.map(({ file }) => file);
  return { ...finding("warn", [target], { code: "duplicate-skill", name, message, remedy }), places };
}
