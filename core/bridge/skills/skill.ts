import { readSkillDocument, type SkillDocument } from "../../formats/front_matter.ts";
import { child } from "../../host/files.ts";
import { Failure } from "../../model/problem.ts";
import { ENTRY_FILE, MEGABYTE, readSkillText, type SkillFolder } from "./files.ts";

const LONGEST_DESCRIPTION = 1024;
const LONGEST_SENTENCE = 300;
const ENTRY_BYTES = MEGABYTE;

export interface Skill extends SkillFolder {
  description: string;
}

/** A skill's SKILL.md as it is now. */
export function readEntry(skill: SkillFolder): SkillDocument & { content: string; bytes: number } {
  const { content, bytes } = readSkillText(skill, ENTRY_FILE, ENTRY_BYTES);
  try {
    return { content, bytes, ...readSkillDocument(content) };
  } catch {
    const where = child(skill.folder, ENTRY_FILE);
    throw new Failure({ code: "invalid-skill", where, message: "its front matter cannot be read" });
  }
}

/** The description in the front matter, or else the first sentence, or else the title. */
export function describe(name: string, { fields, body }: SkillDocument): string {
  const declared = typeof fields.description === "string" ? fields.description.trim() : "";
  return shorten(declared, LONGEST_DESCRIPTION) || shorten(firstSentence(body), LONGEST_SENTENCE) || name;
}

function firstSentence(markdown: string): string {
  const start = markdown.slice(0, 8192).replace(/<!--.*?-->|^(```|~~~).*?^\1/gms, "");
  const heading = /^#+[ \t]+(.*)$|^(.+)\n(?:=+|-+)$/gm;
  const paragraph = start.replace(heading, "").split(/\n\s*\n/).find((text) => /\p{L}/u.test(text));
  const title = heading.exec(start);
  const text = (paragraph ?? title?.[1] ?? title?.[2] ?? "").replace(/\s+/g, " ").trim().replace(/^[-*>] /, "");
  return /^.*?(?:[.!?](?= [^a-z]|$)|[。！？])/.exec(text)?.[0] ?? text;
}

function shorten(text: string, length: number): string {
  return text.length > length ? `${text.slice(0, length - 1).toWellFormed()}…` : text;
}
