import { ABSENT, type Print } from "../model/plan.ts";

/** Switched off, removed on purpose, or pruned. */
export const OFF = "off";
/** No source mentions it. */
export const SILENT = "silent";

/** `hold` keeps an agent as declared. `adopt` also takes over what is equal. `pull` also lets changes flow back. */
export type Policy = "hold" | "adopt" | "pull";

export type Decision =
  // Nothing to do.
  | "unchanged"
  | "equivalent"
  | "disabled"
  | "not-ours"
  | "unmanaged"
  | "orphaned"
  // Only the state changes.
  | "record"
  | "forget"
  // The agent changes.
  | "add"
  | "update"
  | "remove"
  // The library may change.
  | "pull"
  | "import"
  | "contest"
  | "deleted"
  // The user must choose.
  | "taken"
  | "edited"
  | "edited-then-removed";

/** The one decision behind every sync: from what is wanted, what was last agreed, and what is there. */
export function decide(want: Print, base: Print | undefined, actual: Print, policy: Policy): Decision {
  const pulls = policy === "pull";
  if (want === SILENT) {
    if (base === undefined) return pulls && actual !== ABSENT ? "import" : "unmanaged";
    return actual === ABSENT ? "forget" : "orphaned";
  }
  if (want === OFF) {
    if (base === undefined) return actual === ABSENT ? "disabled" : "not-ours";
    return actual === ABSENT ? "forget" : actual === base ? "remove" : "edited-then-removed";
  }
  if (actual === ABSENT) return pulls && base === want ? "deleted" : "add";
  if (base === undefined) return actual !== want ? "taken" : policy === "hold" ? "equivalent" : "record";
  if (actual === want) return base === want ? "unchanged" : "record";
  if (actual === base) return "update";
  return !pulls ? "edited" : base === want ? "pull" : "contest";
}
