import type { Format } from "../model/adapter.ts";
import { isObject, type JsonObject, sameValue } from "../model/json.ts";
import { Failure } from "../model/problem.ts";
import { applyEdits, type Change, type Edit } from "./change.ts";
import { editJson } from "./json_edit.ts";
import { readConfig } from "./read.ts";
import { BOM, withoutBom } from "./scan.ts";
import { editToml } from "./toml_edit.ts";

export type { Edit };

/**
 * Applies edits to a config's text, in order, and keeps every byte that they do not concern. The result is parsed
 * again, and a `Failure` is thrown unless it holds just the intended change. `parsed` saves parsing `text` twice.
 */
export function editConfig(
  text: string,
  format: Format,
  edits: readonly Edit[],
  file: string,
  parsed: JsonObject = readConfig(text, format, file),
): string {
  const change = applyEdits(parsed, edits, file);
  if (change.after === change.before) return text;
  const body = withoutBom(text);
  const edited = format === "toml"
    ? editToml(body, change, edits, file)
    : editJson(body, change, { template: format === "jsonc-template" });
  if (!holdsChange(edited, format, change, file)) {
    throw new Failure({
      code: "unsafe-edit",
      where: file,
      message: "The edited text would not read back as intended, so the file was left as it is",
      remedy: "Make this change by hand, and please report the fault.",
    });
  }
  return text.startsWith(BOM) ? BOM + edited : edited;
}

function holdsChange(text: string, format: Format, { after, parents }: Change, file: string): boolean {
  // In TOML, a table with no header of its own goes with its last member.
  const isEmptyParent = (value: unknown): boolean =>
    parents.has(value) && Object.values(value as JsonObject).every(isEmptyParent);
  try {
    return matches(after, readConfig(text, format, file), (value) => format === "toml" && isEmptyParent(value));
  } catch (error) {
    if (error instanceof Failure && error.problems[0].code !== "too-deep") return false;
    throw error;
  }
}

/** As `sameValue`, but forgives a missing key where `mayVanish` says so. */
function matches(expected: unknown, actual: unknown, mayVanish: (expected: unknown) => boolean): boolean {
  if (!isObject(expected) || !isObject(actual)) return sameValue(expected, actual);
  let found = 0;
  for (const key in expected) {
    if (Object.hasOwn(actual, key)) {
      if (!matches(expected[key], actual[key], mayVanish)) return false;
      found++;
    } else if (expected[key] !== undefined && !mayVanish(expected[key])) return false;
  }
  return found === Object.keys(actual).length;
}
