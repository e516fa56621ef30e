import { parse } from "@std/yaml";
import { isObject, type JsonObject } from "../model/json.ts";
import type { SkillFlaw } from "../model/skill_flaws.ts";
import { normalize } from "./prose.ts";
import { BOM } from "./scan.ts";

const LONGEST_DESCRIPTION = 1024;

export interface SkillDocument {
  /** Empty when there is no front matter, or none that can be read. */
  fields: JsonObject;
  body: string;
  flaws: SkillFlaw[];
}

/** Reads a SKILL.md, and notes what would make one agent or another skip it. */
export function readSkillDocument(text: string): SkillDocument {
  const flaws: SkillFlaw[] = text.startsWith(BOM) ? ["bom"] : [];
  const source = normalize(text);
  const match = /^---[ \t]*\n((?:[^\n]*\n)*?)---[ \t]*(?:\n|$)/.exec(source);
  if (!match) return { fields: {}, body: source, flaws: [...flaws, "no-front-matter"] };
  const body = source.slice(match[0].length);

  let fields = parseFields(match[1]);
  if (!fields) {
    const { yaml, slips } = withQuotes(match[1]);
    fields = parseFields(yaml);
    flaws.push(...fields ? slips : ["invalid-yaml" as const]);
  }
  if (!fields) return { fields: {}, body, flaws };
  if (!fields.name) flaws.push("no-name");
  if (!fields.description) flaws.push("no-description");
  else if (typeof fields.description === "string" && fields.description.length > LONGEST_DESCRIPTION) {
    flaws.push("long-description");
  }
  return { fields, body, flaws };
}

/** Only a scalar counts: through aliases, a small file can stand for a huge list. */
export function nameIn({ name }: JsonObject): string | undefined {
  return name && typeof name !== "object" ? String(name) : undefined;
}

/** Quotes the values that need it. These are the commonest slips, and some agents forgive them. */
function withQuotes(source: string): { yaml: string; slips: Set<SkillFlaw> } {
  const slips = new Set<SkillFlaw>();
  const yaml = source.replace(/^( *[\w-]+): +([^"'|>\s].*)$/gm, (line, key, value) => {
    const slip = value.includes(": ") ? "unquoted-colon" : /^[[{@`]./.test(value) && "unquoted-symbol";
    if (!slip || parseFields(line)) return line;
    slips.add(slip);
    return `${key}: ${JSON.stringify(value)}`;
  });
  return { yaml, slips };
}

function parseFields(yaml: string): JsonObject | undefined {
  try {
    const value = parse(yaml) ?? {};
    return isObject(value) ? value : undefined;
  } catch {
    return undefined;
  }
}
