// `skills.lock.json` in the shared folder: where each added skill came from, and exactly what it held.

import { join } from "@std/path";
import * as v from "valibot";
import { styledLike } from "../formats/prose.ts";
import { readUserJson } from "../formats/read.ts";
import { readText, realPath, refuseDangling, refuseReadOnly } from "../host/files.ts";
import { type JsonObject, sameValue, valueAt } from "../model/json.ts";
import type { Step, ValueChange } from "../model/plan.ts";
import { Failure } from "../model/problem.ts";
import { Findings, problemAt, refuseTooMany, type UserFile } from "./manifest.ts";
import { dictionary, object, string } from "./schema_parts.ts";
import { isInnerPath, isRef, kindOfStored } from "./skill_source.ts";

const VERSION = 1;

export type Pin = { source: string; ref?: string; commit?: string; path?: string; hash: string };

export interface SkillLock extends UserFile {
  pins: Map<string, Pin>;
}

/** Whether every system can store a folder of this name, and no command line takes it for a flag. */
export function isSkillName(name: string): boolean {
  return /^[\p{L}\p{N}][\p{L}\p{N}_.-]{0,63}(?<!\.)$/u.test(name) &&
    !/^((con|prn|aux|nul|com\d|lpt\d)(\.|$)|(constructor|prototype)$)/i.test(name);
}

const checked = (test: (text: string) => boolean, message: string): v.GenericSchema<string> =>
  v.pipe(string, v.check(test, message));
const hex = (pattern: RegExp, message: string): v.GenericSchema<string> =>
  v.pipe(string, v.toLowerCase(), v.regex(pattern, message));

const pinSchema = object(() => ({
  source: checked((text) => !!kindOfStored(text), "must be a folder's path, or a git address without credentials"),
  ref: v.optional(checked(isRef, "must be the name of a branch, tag or commit")),
  commit: v.optional(hex(/^([\da-f]{40}|[\da-f]{64})$/, "must be a commit's full name")),
  path: v.optional(checked(isInnerPath, "must be a folder inside the source, such as skills/review")),
  hash: hex(/^sha256:[\da-f]{64}$/, 'must be "sha256:" and 64 hexadecimal digits'),
}));
const lockSchema = object(() => ({
  version: v.literal(VERSION, `must be ${VERSION}`),
  skills: v.optional(dictionary(checked(isSkillName, "must be named with letters, digits, _, . and -"), pinSchema)),
}));

export function loadSkillLock(shared: string): SkillLock {
  const path = realPath(join(shared, "skills.lock.json"));
  refuseDangling(path);
  const text = readText(path) ?? "";
  const file = { path, text, raw: readUserJson(text, path) };
  if (Object.keys(file.raw).length === 0) return { ...file, pins: new Map() };
  const { version, skills } = file.raw;
  if (typeof version === "number" && version > VERSION) {
    const message = `is ${version}, and this agb knows only up to ${VERSION}`;
    throw new Failure(problemAt(file, ["version"], message, "Upgrade agb."));
  }
  refuseTooMany(Object.keys(skills ?? {}).length, "skills", path);

  const findings = new Findings(file);
  const result = v.safeParse(lockSchema, file.raw);
  for (const { path = [], message } of result.issues ?? []) {
    const [cause, remedy] = message.split("\n");
    findings.add(path.map(({ key }) => key as string), cause, remedy);
  }
  const pins = Object.entries(result.success && result.output.skills || {});
  for (const [name, { source, commit, ref }] of pins) {
    const isGit = kindOfStored(source) === "git";
    if (isGit && !commit) findings.add(["skills", name], 'has no "commit"');
    if (!isGit && (commit || ref)) findings.add(["skills", name], "has a commit or ref, but is not from git");
  }
  findings.throwIfAny();
  return { ...file, pins: new Map(pins.sort(byName)) };
}

/** The step that sets some pins, and takes out those that are `undefined`. */
export function lockSteps({ path, text, raw }: SkillLock, changes: Map<string, Pin | undefined>): Step[] {
  const entries: ValueChange[] = [...changes].sort(byName).map(([name, pin]) => (
    { path: ["skills", name], before: valueAt(raw, ["skills", name]), after: pin && inOrder(pin) }
  )).filter(({ before, after }) => !sameValue(before, after));
  if (entries.length === 0) return [];
  refuseReadOnly(path);
  if (!raw.version) entries.unshift({ path: ["version"], after: VERSION });

  // Splicing keeps a user's comments and layout, but appends. A file that has neither is written again, sorted.
  const spell = (value: object): string => styledLike(text, `${JSON.stringify(value, null, 2)}\n`);
  const changed = Object.fromEntries([...changes].map(([name, pin]) => [name, pin && inOrder(pin)]));
  const skills = Object.fromEntries(Object.entries({ ...raw.skills as JsonObject, ...changed }).sort(byName));
  const exact = text === spell(raw) ? { when: text, text: spell({ version: VERSION, skills }) } : undefined;
  return [{ op: "edit", path, format: "jsonc", entries, exact }];
}

function inOrder({ source, ref, commit, path, hash }: Pin): JsonObject {
  return { source, ...ref && { ref }, ...commit && { commit }, ...path && { path }, hash };
}

function byName([a]: [string, unknown], [b]: [string, unknown]): number {
  return a < b ? -1 : 1;
}
