import type { Format } from "./adapter.ts";
import type { Json } from "./json.ts";
import type { Problem } from "./problem.ts";

export const KINDS = ["mcp", "skill", "instructions", "memory"] as const;
export type Kind = typeof KINDS[number];

export type Status =
  | "add"
  | "update"
  | "remove"
  | "pull"
  | "unchanged"
  | "equivalent"
  | "shared"
  | "disabled"
  | "orphaned"
  | "unsupported"
  | "held"
  | "conflict";

/** One item on one target. Safe to print: it holds names and statuses, never values. */
export interface Change {
  target: string;
  kind: Kind;
  name: string;
  status: Status;
  path: string;
  reason?: string;
}

export function isPending({ status }: Change): boolean {
  return status === "add" || status === "update" || status === "remove" || status === "pull";
}

/** Both sides of a change as lines of text, with everything masked that is not plainly harmless. */
export interface Preview {
  agent: string[];
  library: string[];
}

/** A fingerprint. For what is at a path it is `absent`, `link:TARGET`, `file:HASH` or `folder:HASH`. */
export type Print = string;
export const ABSENT: Print = "absent";

/** How a copy treats the links inside a folder: `reaim` keeps them and mends those that lead out of it. */
export type LinkHandling = "follow" | "keep" | "reaim";

export type Content =
  | { text: string }
  | { link: string }
  | { copyOf: string; links: LinkHandling; mode?: number; keepsTimes?: boolean };

/** Replaces whatever is at a path. It runs only while the path still holds `before`. */
export interface PutStep {
  op: "put";
  path: string;
  before: Print;
  after: Print;
  /** Missing when the path is to be removed. */
  content?: Content;
  /** `archive` is a private copy that undo leaves alone. A `snapshot` is that too, and needs no backup itself. */
  role?: "archive" | "snapshot";
}

/** A change to the value at one key path. A missing side means that the key is absent. */
export interface ValueChange {
  path: string[];
  before?: Json;
  after?: Json;
  markers?: [begin: string, end: string];
}

export interface ConfigFile {
  /** The real path, with links resolved. */
  path: string;
  format: Format;
  /** The folder whose creation locks the file against its agent. */
  lock?: string;
}

/** Splices entries into the text that the file holds at that moment, if each still equals its `before`. */
export interface EditStep extends ConfigFile {
  op: "edit";
  entries: ValueChange[];
  /** While the file holds exactly `when`, it becomes `text` instead, or is removed. This makes undo exact. */
  exact?: { when: string; text: string | undefined };
}

/** Never printed, since it may hold a credential. */
export type Step = PutStep | EditStep;

/** Everything that a command would do, as a value. */
export interface Plan {
  profile?: string;
  changes: Change[];
  steps: Step[];
  warnings: string[];
  /** Like conflicts, these stop a sync, but they belong to no row. */
  problems: Problem[];
  previews: Map<Change, () => Preview>;
  /** The sync that this plan reverts, and the folders which that sync made. */
  undoes?: { id: string; madeDirs: string[] };
}

export function emptyPlan(profile?: string): Plan {
  return { profile, changes: [], steps: [], warnings: [], problems: [], previews: new Map() };
}

export function isBlocked(plan: Plan): boolean {
  return plan.problems.length > 0 || plan.changes.some((change) => change.status === "conflict");
}

/** The step that changes one entry. Steps for the same file are joined before they run. */
export function editStep({ path, format, lock }: ConfigFile, change: ValueChange): EditStep {
  return { op: "edit", path, format, lock, entries: [change] };
}
