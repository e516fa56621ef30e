import { stringify } from "smol-toml";
import { isObject, type Json, type JsonObject } from "../model/json.ts";
import { Failure } from "../model/problem.ts";
import { entriesOf } from "./change.ts";
import { spellItem, type Style } from "./draft.ts";

const NEEDS_NO_ESCAPE = /^[ !#-[\]-~]*$/;

/** Spells TOML 1.0, in which an inline table takes one line. */
export function tomlStyle(lineEnd: string, file: string): Style {
  const scalar = (value: Json): string => {
    // The library's first call loads Temporal, which most strings can do without.
    if (typeof value === "string" && NEEDS_NO_ESCAPE.test(value)) return `"${value}"`;
    if (value !== null && (typeof value !== "string" || value.isWellFormed())) {
      return stringify({ v: value }).slice("v = ".length, -1);
    }
    throw new Failure({
      code: "not-expressible",
      where: file,
      message: `TOML cannot hold ${value === null ? "null" : "half of a Unicode surrogate pair"}`,
      remedy: "Change that value where it is declared, then try again.",
    });
  };
  const key = (name: string): string => /^[\w-]+$/.test(name) ? name : scalar(name);
  return { lineEnd, step: "  ", assign: " = ", gap: " ", padding: " ", wraps: false, key, scalar };
}

/** True for a list that `[[headers]]` can spell. */
export function isTableArray(value: Json | undefined): value is JsonObject[] {
  return Array.isArray(value) && value.length > 0 && value.every(isObject);
}

/** The lines of one `[table]`, or of one `[[table]]` for each element. Nested objects are inline. */
export function tableLines(style: Style, path: readonly string[], value: JsonObject | JsonObject[]): string[] {
  const name = path.map(style.key).join(".");
  const body = (table: JsonObject): string[] =>
    entriesOf(table).map(([key, member]) => spellItem(style, [[key], member]));
  if (!Array.isArray(value)) return [`[${name}]`, ...body(value)];
  return value.flatMap((table) => ["", `[[${name}]]`, ...body(table)]).slice(1);
}

/** A comment that stays on one line, whatever the words hold. */
export function commentLine(words: string): string {
  return `# ${words.toWellFormed().replace(/[^ -~\xa0-\u2027\u202a-\uffff]/g, "\uFFFD")}`.trimEnd();
}
