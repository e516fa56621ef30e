import { listSkills, removeSkills } from "../../app/skills.ts";
import type { DownloadOptions } from "../../app/skills/add.ts";
import type { Found } from "../../app/skills/choose.ts";
import type { SkillChange, SkillOutcome } from "../../app/skills/shelf.ts";
import type { Pin } from "../../sources/skill_lock.ts";
import { EXIT, type Invocation, usageError } from "../command.ts";
import { MARKS, printJson, report } from "../report.ts";
import { count, styleOf, table } from "../style.ts";

const LONGEST_DESCRIPTION = 100;

export async function add(invocation: Invocation): Promise<number> {
  const { args: [source], flags: { skill: names, all, ref, path, yes, json }, session, terminal } = invocation;
  if (all && names?.length) throw usageError(invocation.command, "--all and --skill do not go together");
  const confirm = json ? undefined : terminal.confirm;
  const wants = confirm && (({ name, description }: Found): boolean => {
    const about = description.replace(/\s+/g, " ").trim().slice(0, LONGEST_DESCRIPTION);
    return confirm(styleOf(invocation).clean(`Add "${name}"${about && ` (${about})`}?`));
  });
  const { addSkills } = await import("../../app/skills/add.ts");
  const choice = { names, all: all || yes, wants };
  return show(invocation, await addSkills(session, { ...optionsOf(invocation), ...choice, source, ref, path }));
}

export async function install(invocation: Invocation): Promise<number> {
  const { installSkills } = await import("../../app/skills/refresh.ts");
  return show(invocation, await installSkills(invocation.session, optionsOf(invocation)));
}

export async function update(invocation: Invocation): Promise<number> {
  const { updateSkills } = await import("../../app/skills/refresh.ts");
  return show(invocation, await updateSkills(invocation.session, optionsOf(invocation)));
}

export async function remove(invocation: Invocation): Promise<number> {
  return show(invocation, await removeSkills(invocation.session, optionsOf(invocation)));
}

export async function list(invocation: Invocation): Promise<number> {
  const { flags, session, terminal } = invocation;
  const { profile, skills } = await listSkills(session, { profile: flags.profile });
  if (flags.json) printJson(invocation, { profile, skills });
  else if (skills.length === 0) terminal.out("There are no shared skills. To add one: agb skill add SOURCE");
  else {
    const rows = skills.map((skill) => [skill.name, skill.status, skill.commit?.slice(0, 7) ?? "-", originOf(skill)]);
    const hint = skills.some(({ status }) => status === "missing")
      ? ["", "To get what is missing: agb skill install"]
      : [];
    terminal.out(
      styleOf(invocation).clean([...table([["NAME", "STATUS", "COMMIT", "SOURCE"], ...rows]), ...hint].join("\n")),
    );
  }
  return EXIT.ok;
}

function optionsOf({ args, flags, terminal }: Invocation): DownloadOptions & { names: string[] } {
  const { profile, force, "dry-run": dryRun } = flags;
  const mayPrompt = terminal.confirm !== undefined && !flags.yes;
  return { names: args, profile, force, dryRun, mayPrompt, progress: terminal.progress };
}

function originOf({ source = "-", ref, path }: Partial<Pin>): string {
  return `${source}${ref ? `#${ref}` : ""}${path ? ` (${path})` : ""}`;
}

/** The usual report, with what happens to each skill itself. */
function show(invocation: Invocation, { skills, ...outcome }: SkillOutcome): number {
  const { terminal, flags } = invocation;
  if (flags.json) {
    const out = (json: string): void => printJson(invocation, { ...JSON.parse(json), skills });
    return report({ ...invocation, terminal: { ...terminal, out } }, outcome);
  }
  if (skills.length === 0) return report(invocation, outcome);
  terminal.out(`${skills.flatMap((change) => linesOf(invocation, change)).join("\n")}\n`);
  return report(invocation, outcome, `Changed ${count(skills.length, "skill")}. To take that back: agb undo`);
}

function linesOf(invocation: Invocation, { name, before, after, files }: SkillChange): string[] {
  const { clean, paint } = styleOf(invocation);
  const heading = (text: string): string => `${paint("bold", clean(name))}: ${clean(text)}`;
  if (!after) return [heading(files.length > 0 ? `set aside for agb restore ${name}` : "unpinned")];
  const commits = [...new Set([before?.commit, after.commit])].flatMap((commit) => commit?.slice(0, 7) ?? []);
  const origin = `${originOf(after)}${commits.length > 0 ? ` at ${commits.join(" -> ")}` : ""}`;
  if (files.length === 0) return [heading(`no file changes, from ${origin}`)];
  const isNew = files.some(({ path, status }) => path === "SKILL.md" && status === "add");
  return [
    heading(`${count(files.length, "file")} from ${origin}`),
    ...isNew ? [] : files.map(({ path, status }) => paint(MARKS[status][1], `  ${MARKS[status][0]} ${clean(path)}`)),
  ];
}
