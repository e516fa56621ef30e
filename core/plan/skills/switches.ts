// Reading an agent's own switches for hiding skills.

import { hash } from "../../formats/hash.ts";
import { loadValues } from "../../host/config_file.ts";
import type { SkillSwitch } from "../../model/adapter.ts";
import { canonical, isObject, type Json, type JsonObject, mapValues, sameValue, valueAt } from "../../model/json.ts";
import type { Print } from "../../model/plan.ts";
import { Failure } from "../../model/problem.ts";

export interface Switch {
  /** The name by which the agent knows the skill. */
  label: string;
  /** The setting of a switch that shows the skill again. Any other hides it. */
  shows?: Json;
}

export function switchPrint(label: string, value: Json): Print {
  return hash(canonical([label, value]));
}

/** The object or list of switches. A short form that the agent accepts, but that has no room for one, is refused. */
export function editableSwitches(path: string, hide: SkillSwitch): Json | undefined {
  const config = loadValues(path, hide.format);
  const fits = (found: Json | undefined, depth: number): boolean =>
    found === undefined || (depth === hide.at.length && "element" in hide ? Array.isArray(found) : isObject(found));
  const misfit = hide.at.findIndex((_, index) => !fits(valueAt(config, hide.at.slice(0, index + 1)), index + 1));
  if (misfit < 0) return valueAt(config, hide.at);
  const message = `"${hide.at.slice(0, misfit + 1).join(".")}" has a form that cannot hold a switch for one skill`;
  throw new Failure({ code: "invalid", where: path, message, remedy: "Write it out in its long form, or remove it." });
}

/** Tests whether a config hides a skill, given the name that the switch takes and the path of its SKILL.md. */
export function hiddenBy(config: JsonObject, hide: SkillSwitch): (name: string, file: string) => boolean {
  const switches = valueAt(config, hide.at);
  if ("value" in hide) return (name) => sameValue(valueAt(switches, [name]), hide.value);
  const listed = new Set(Array.isArray(switches) ? switches.map(canonical) : []);
  const forms = listed.size > 0 ? [hide.element, ...hide.alsoElements ?? []] : [];
  return (name, file) => forms.some((form) => listed.has(canonical(fill(form, { name, file }))));
}

/** An element of a list of switches, with its `{name}` and `{file}` filled in. */
export function fill(template: Json, values: { name: string; file?: string }): Json {
  if (typeof template === "string") {
    return template.replace(/\{(name|file)\}/g, (written, key: "name" | "file") => values[key] ?? written);
  }
  if (Array.isArray(template)) return template.map((item) => fill(item, values));
  return isObject(template) ? mapValues(template, (value) => fill(value, values)) : template;
}
