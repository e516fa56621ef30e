// Carrying out and inverting the steps that splice entries into a config file.

import { editConfig } from "../formats/edit.ts";
import type { LoadedConfig } from "../host/config_file.ts";
import { readText } from "../host/files.ts";
import { filePrint } from "../host/tree.ts";
import { changedKeys, isObject, type Json, sameValue, valueAt, withKeys } from "../model/json.ts";
import type { EditStep, ValueChange } from "../model/plan.ts";
import { attempt, Stale } from "../model/problem.ts";
import type { JournalEdit } from "../store/journal.ts";

/** The text that the step makes of `current`; nothing if it removes the file. */
export function editedText(step: EditStep, current: LoadedConfig): string | undefined {
  if (step.exact && step.exact.when === current.text) return step.exact.text;
  if (step.entries.some(({ path, before }) => !sameValue(valueAt(current.value, path), before))) {
    throw new Stale(step.path);
  }
  return splice(step, current.text ?? "", current);
}

function splice({ path: file, format, entries }: EditStep, text: string, parsed?: LoadedConfig): string {
  const edits = entries.map(({ path, after, markers }) => ({ path, value: after, markers }));
  return editConfig(text, format, edits, file, parsed?.value);
}

/**
 * The step that takes back as much of `step` as the file still shows, and the entries that someone has changed
 * since. If nothing else has touched the file, it gets its old bytes back from `backup`.
 */
export function invertEdit(
  step: JournalEdit,
  current: LoadedConfig,
  backup: string,
): { inverse?: EditStep; changedSince: ValueChange[] } {
  const entries: ValueChange[] = [];
  const changedSince: ValueChange[] = [];
  for (const change of step.entries) {
    const now = valueAt(current.value, change.path);
    const reverted = revertValue(change, now);
    if (reverted === CHANGED_SINCE) changedSince.push(change);
    else if (!sameValue(reverted, now)) entries.push({ ...change, before: now, after: reverted });
  }
  if (entries.length === 0) return { changedSince };

  const original = readText(backup);
  const isUntouched = (original !== undefined || step.creates) && current.text !== undefined &&
    (step.exactly === filePrint(current.text) || attempt(() => splice(step, original ?? "")) === current.text);
  const exact = isUntouched ? { when: current.text!, text: original } : undefined;
  return {
    inverse: { op: "edit", path: step.path, format: step.format, lock: step.lock, entries, exact },
    changedSince,
  };
}

const CHANGED_SINCE = Symbol();

/** Reverts only the fields that the change touched, so that options added since then stay. */
function revertValue({ before, after }: ValueChange, now: Json | undefined): Json | undefined | typeof CHANGED_SINCE {
  if (sameValue(now, after) || sameValue(now, before)) return before;
  if (!isObject(now) || !isObject(after)) return CHANGED_SINCE;
  const keys = changedKeys(isObject(before) ? before : {}, after);
  if (isObject(before) && keys.every((key) => sameValue(now[key], before[key]))) return now;
  if (!keys.every((key) => sameValue(now[key], after[key]))) return CHANGED_SINCE;
  return isObject(before) ? withKeys(now, before, keys) : undefined;
}
