// A skill as the skills extension shows it: under a strict name, and with a SKILL.md whose front matter agrees.

import { extname } from "@std/path";
import { hash } from "../../formats/hash.ts";
import type { Json, JsonObject } from "../../model/json.ts";
import type { Catalogue } from "./catalogue.ts";
import { ENTRY_FILE, MEGABYTE, readSkillBytes } from "./files.ts";
import { describe, readEntry, type Skill } from "./skill.ts";

export const SCHEME = "skill://";
/** The extension's limits for one skill. */
export const MOST_FILES = 512;
export const MOST_BYTES = 16 * MEGABYTE;

const MOST_FRONT_MATTER_VALUES = 10_000;
const MEDIA_TYPES: Record<string, string> = {
  ".md": "text/markdown",
  ".txt": "text/plain",
  ".csv": "text/csv",
  ".html": "text/html",
  ".js": "text/javascript",
  ".json": "application/json",
  ".yaml": "application/yaml",
  ".yml": "application/yaml",
  ".pdf": "application/pdf",
  ".png": "image/png",
  ".jpg": "image/jpeg",
  ".jpeg": "image/jpeg",
  ".gif": "image/gif",
  ".svg": "image/svg+xml",
};

export interface ServedSkill extends Skill {
  /** At most 64 lower-case letters and digits, with single hyphens between them. */
  slug: string;
}

/** The skills by slug, in that order. A name that is a slug already stays as it is. */
export function servedSkills({ skills }: Catalogue): Map<string, ServedSkill> {
  const served = new Map<string, ServedSkill>();
  for (const skill of skills.values()) {
    let slug = slugOf(skill.name);
    if (slug !== skill.name && (slug === "" || skills.has(slug) || served.has(slug))) {
      slug = slugOf(`${slug.slice(0, 55) || "skill"}-${hash(skill.name).slice(0, 8)}`);
    }
    served.set(slug, { ...skill, slug });
  }
  return new Map([...served].sort(([a], [b]) => a < b ? -1 : 1));
}

function slugOf(name: string): string {
  return name.toLowerCase().replace(/[^a-z0-9]+/g, "-").slice(0, 64).replace(/^-|-$/g, "");
}

export function uriOf({ slug }: ServedSkill, path: string): string {
  return `${SCHEME}${slug}/${path.split("/").map(encodeURIComponent).join("/")}`;
}

export function parseUri(uri: Json | undefined): { slug: string; path: string } | undefined {
  if (typeof uri !== "string" || !uri.startsWith(SCHEME)) return undefined;
  try {
    const [slug, ...parts] = uri.slice(SCHEME.length).replace(/\/$/, "").split("/").map(decodeURIComponent);
    return { slug, path: parts.join("/") };
  } catch {
    return undefined;
  }
}

export function mediaTypeOf(path: string): string | undefined {
  return MEDIA_TYPES[extname(path).toLowerCase()];
}

export function servedBytes(skill: ServedSkill, path: string): Uint8Array {
  if (path === ENTRY_FILE) return new TextEncoder().encode(servedEntry(skill).text);
  return readSkillBytes(skill, path, MOST_BYTES);
}

/** SKILL.md as it is if a strict client would accept it, and otherwise with its front matter written anew. */
export function servedEntry(skill: ServedSkill): { frontmatter: JsonObject; text: string } {
  const entry = readEntry(skill);
  const { fields, isExact } = asJson(entry.fields);
  const description = describe(skill.name, entry);
  const agrees = fields.name === skill.slug && typeof fields.description === "string" &&
    fields.description.trim() === description;
  if (isExact && agrees && entry.flaws.length === 0) return { frontmatter: fields, text: entry.content };
  const frontmatter = { ...fields, name: skill.slug, description };
  const lines = Object.entries(frontmatter).map(([key, value]) =>
    `${/^[a-z][\w-]*$/i.test(key) ? key : JSON.stringify(key)}: ${JSON.stringify(value)}\n`
  );
  return { frontmatter, text: `---\n${lines.join("")}---\n${entry.body}` };
}

/** YAML has dates and infinities, which JSON lacks, and aliases, which can make a value endless. */
function asJson(fields: JsonObject): { fields: JsonObject; isExact: boolean } {
  let isExact = true;
  let count = 0;
  try {
    const text = JSON.stringify(fields, function (this: Record<string, unknown>, key: string, value: unknown) {
      if (++count > MOST_FRONT_MATTER_VALUES) throw new RangeError("too many values");
      if (this[key] instanceof Date || (typeof value === "number" && !Number.isFinite(value))) isExact = false;
      return value;
    });
    return { fields: JSON.parse(text), isExact };
  } catch {
    return { fields: {}, isExact: false };
  }
}
