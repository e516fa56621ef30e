// Applying an adapter's rules to the instruction files as they are on disk.

import { loadConfig } from "../host/config_file.ts";
import { statOf } from "../host/files.ts";
import type { InstructionRule, Layout } from "../model/adapter.ts";
import { valueAt } from "../model/json.ts";
import { attempt, Failure, type Problem } from "../model/problem.ts";
import { locate } from "../sources/targets.ts";
import { type Context, isSelected, warn } from "./board.ts";

/** -1 for anything but a file that can be looked at. */
export function sizeOf(path: string): number {
  const info = attempt(() => statOf(path));
  return info instanceof Failure || !info?.isFile ? -1 : info.size;
}

/** The file that the agent loads in place of the rule's. */
export function maskOf({ maskedBy = [], masksWhenEmpty }: InstructionRule): string | undefined {
  return maskedBy.find((path) => sizeOf(path) >= (masksWhenEmpty ? 0 : 1));
}

/** Says so if the agent cuts the rule's file short. `user` is its layout outside any project. */
export function cutOf(rule: InstructionRule, user: Layout, size = sizeOf(rule.file)): Problem | undefined {
  if (rule.maxBytes === undefined || size <= 0 || maskOf(rule)) return undefined;
  const limit = chosenLimit(rule, user) || rule.maxBytes;
  if (size <= limit) return undefined;
  const raise = rule.maxBytesAt ? `, or raise ${rule.maxBytesAt.join(".")} in ${user.servers?.files.at(-1)}` : "";
  const message = `only the first ${limit} of its ${size} bytes are loaded`;
  return { code: "instructions-cut", where: rule.file, message, remedy: `Shorten it${raise}.` };
}

/** The limit that the user has set in the agent's own config. */
function chosenLimit({ maxBytesAt }: InstructionRule, { servers }: Layout): number | undefined {
  const path = maxBytesAt && servers?.files.find((file) => sizeOf(file) > 0);
  const chosen = path && attempt(() => valueAt(loadConfig({ path, format: servers!.format }).value, maxBytesAt));
  return typeof chosen === "number" ? chosen : undefined;
}

/** Warns of a project's instructions that one of its targets cuts short. */
export function warnOfCutInstructions(context: Context): void {
  const { profile: { project, targets }, workspace: { environment } } = context;
  for (const { adapter } of targets.filter(({ name }) => isSelected(context, name))) {
    for (const rule of locate(environment, adapter, { project }).instructionRules ?? []) {
      warnOfCut(context, adapter.name, cutOf(rule, locate(environment, adapter)));
    }
  }
}

/** Warns of the targets that are about to get `text` as their instructions, and will not load all of it. */
export function warnOfUnloadedInstructions(context: Context, targets: string[], text: string): void {
  for (const { name, layout } of context.profile.targets.filter(({ name }) => targets.includes(name))) {
    for (const rule of layout.instructionRules?.filter(({ file }) => file === layout.instructions) ?? []) {
      const mask = maskOf(rule);
      if (mask) warn(context, `${name} loads ${mask} in place of ${rule.file}. Join the two, and remove one.`);
      warnOfCut(context, name, cutOf(rule, layout, new TextEncoder().encode(text).length));
    }
  }
}

function warnOfCut(context: Context, agent: string, cut: Problem | undefined): void {
  if (cut) warn(context, `${cut.where}: in ${agent}, ${cut.message}. ${cut.remedy}`);
}
