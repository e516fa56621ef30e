// Finding the skills in a source, and which of them the user wants.

import { readSkillDocument } from "../../formats/front_matter.ts";
import { Failure } from "../../model/problem.ts";
import { foldName } from "../../plan/skills/skill.ts";
import { refuseTooMany } from "../../sources/manifest.ts";
import { isSkillName } from "../../sources/skill_lock.ts";
import type { Contents } from "./contents.ts";

export interface Found {
  name: string;
  description: string;
  /** Its folder in the source. Empty for the top. */
  path: string;
}

export interface Choice {
  names?: string[];
  all?: boolean;
  /** Asks about one of several skills. Missing when nobody is there to answer. */
  wants?(skill: Found): boolean;
}

const lastPart = (path: string): string => path.split(/[\\/:]/).findLast(Boolean) ?? "";

export async function chooseSkills(contents: Contents, { names = [], all, wants }: Choice): Promise<Found[]> {
  const found = await findSkills(contents);
  const refusal = (code: string, message: string, remedy: string): Failure =>
    new Failure({ code, where: contents.source.label, message, remedy });
  const listed = (skills: Found[]): string =>
    skills.map(({ name, path }) => `\n  ${name}${path && ` (${path})`}`).join("");
  const called = (wanted: string): Found[] => {
    const named = found.filter(({ name }) => name === wanted);
    const matches = named.length > 0 ? named : found.filter(({ path }) => lastPart(path) === wanted);
    if (matches.length > 0) return matches;
    throw refusal("not-found", `it has no skill called "${wanted}"`, `Its skills:${listed(found)}`);
  };

  if (found.length === 0) {
    const message = `it has no SKILL.md${contents.source.path ? ` in or below ${contents.source.path}` : ""}`;
    throw refusal("no-skills", message, "Check the source, its ref and its subfolder.");
  }
  const takesAll = all || found.length === 1;
  if (names.length === 0 && !takesAll && !wants) {
    throw refusal("several", `it has ${found.length} skills:${listed(found)}`, "Choose with --skill NAME, or --all.");
  }
  const chosen = names.length > 0 ? [...new Set(names.flatMap(called))] : takesAll ? found : found.filter(wants!);
  for (const twins of Map.groupBy(chosen, ({ name }) => foldName(name)).values()) {
    if (twins.length > 1) throw refusal("twins", `these have one name:${listed(twins)}`, "Choose with --path FOLDER.");
  }
  return chosen;
}

async function findSkills({ entries, source, read }: Contents): Promise<Found[]> {
  const top = source.path ? `${source.path}/` : "";
  const files = [...entries.keys()].filter((path) =>
    path.startsWith(top) && `/${path}`.endsWith("/SKILL.md") && entries.get(path) !== "submodule" &&
    !path.slice(top.length).split("/").includes("node_modules")
  );
  refuseTooMany(files.length, "skills", source.label);
  // A SKILL.md inside a skill is one of that skill's files.
  const known = new Set(files);
  const outermost = files.filter((file) =>
    !file.split("/").slice(0, -1).some((_, depth, parts) => known.has([...parts.slice(0, depth), "SKILL.md"].join("/")))
  );
  const texts = await read(outermost);
  const found = outermost.map((file, index): Found => {
    const { fields } = readSkillDocument(new TextDecoder().decode(texts[index]));
    const path = file.split("/").slice(0, -1).join("/");
    const folder = lastPart(path || source.label.replace(/\/?\.git\/?$/, ""));
    const plain = folder.replace(/[^\p{L}\p{N}_-]+/gu, "-").replace(/^[-_]+|-+$/g, "").slice(0, 50);
    const name = [fields.name, folder, plain].find((one) => typeof one === "string" && isSkillName(one));
    return { name: String(name ?? `skill-${plain}`), description: String(fields.description ?? ""), path };
  });
  // Repositories often repeat their skills in agents' folders, such as `.claude/skills`.
  const isTucked = ({ path }: Found): boolean => /(^|\/)\./.test(path.slice(top.length));
  const plainNames = new Set(found.filter((skill) => !isTucked(skill)).map(({ name }) => name));
  return found.filter((skill) => !isTucked(skill) || !plainNames.has(skill.name))
    .sort((a, b) => a.name < b.name ? -1 : 1);
}
