// What the reconciler works on. Servers, skills, instructions and memory each bring a library and some places.

import type { Unsupported } from "../model/adapter.ts";
import type { Kind, Plan, Preview, Print, Step } from "../model/plan.ts";
import type { Problem } from "../model/problem.ts";
import type { Program } from "../model/program.ts";
import type { Server } from "../model/server.ts";
import type { Target } from "../model/target.ts";
import type { Profile } from "../sources/profile.ts";
import type { Ledger, SlotRecord } from "../store/ledger.ts";
import type { Workspace } from "../store/workspace.ts";
import type { OFF } from "./decide.ts";

export interface Item<V> {
  value: V;
  /** It lives in the shared folder, not in the profile. */
  shared: boolean;
}

export interface Candidate<V> {
  value: V;
  /** A target's name, or "library". */
  from: string;
}

/** The wanted items of one kind. */
export interface Library<V> {
  kind: Kind;
  items: Map<string, Item<V>>;
  /** Items that are there but cannot be understood. */
  invalid?: Map<string, Problem>;
  /** Names that only overrides mention. */
  extraNames?: string[];
  shared?: SharedSource;
  /** What a target should get in place of `value`: the very same value, unless an override changes it. */
  forTarget(name: string, target: string, value: V | undefined): V | typeof OFF | undefined;
  /** Equal for equal values. */
  print(value: V): Print;
  /** Puts a value in the library, or takes the item out. `target` is where the value came from. */
  store(name: string, value: V | undefined, target?: string): { steps: Step[]; item?: Item<V> };
  setAside(name: string, value: V, from: string): Step[];
  /** Makes one value of several. Without this, or when it gives none, they are a conflict. */
  settle?(name: string, candidates: Candidate<V>[]): { value: V; losers: Candidate<V>[] } | undefined;
  /** `settle` may be used even on an agent's version that agb has never agreed with. */
  joins?(name: string): boolean;
  /** Where a value holds a credential that `known` does not. Only for kinds in which no variable can stand for it. */
  credentialIn?(value: V, known: V | undefined): string | undefined;
  /** A deletion is never meant, so the item is put back. */
  isPermanent?: boolean;
  /** What leaves the library is set aside from the library's own snapshot, not from an agent's copy. */
  keepsSnapshots?: boolean;
}

export interface SharedSource {
  /** The folder, as the state names it. */
  key: string;
  /** `missing` never means that everything was removed. */
  condition: "readable" | "missing" | "unreadable";
  problem?: Problem;
  acceptsImports: boolean;
  /** When it is missing, the agents' copies fill it again. */
  refills?: boolean;
}

/** The slot is the item's source, reached by another path. */
export const SOURCE_ITSELF: Print = "source";

/** A config file's servers, a skills folder, or an instructions file. Methods throw a `Failure` to block a slot. */
export interface Place<V> {
  /** Its name in the state. */
  key: string;
  /** The profile's targets that read it. None, if the profile has moved on. */
  targets: Target[];
  agent: string;
  /** Set when it holds switches for items, not the items. */
  role?: "switch";
  twoWay: boolean;
  /** What was there before the first sync is merged too. */
  importsAtOnce?: boolean;
  /** Why it cannot be read. */
  problem?: Problem;
  names: ReadonlySet<string>;
  /** The file, folder or key that holds the items is not there. */
  isGone: boolean;
  /** False when another of the target's places is the one for this item. */
  serves?(name: string): boolean;
  pathOf(name: string): string;
  want(name: string, value: V, shared: boolean): Print | Unsupported;
  /** The fingerprint of what is there: `want` itself if it is as good as `value`. */
  observe(slot: { name: string; base?: Print; record?: SlotRecord }, value: V | undefined, want: Print): Print;
  read(name: string): V | Unsupported;
  /** The agent's own switch has turned the item off. */
  isSwitchedOff?(name: string): boolean;
  /** Why a value from here may not flow back by itself. */
  whyHeld?(name: string, value: V, known: V | undefined): string | undefined;
  /** The content is right but its form is not, as with a copy where a link should be. */
  needsRewrite?(name: string, value: V): boolean;
  write(name: string, value: V): Step[];
  remove(name: string): Step[];
  /** A new record of what else to remember about a slot that holds `value`, as it is or once it has been written. */
  notes?(name: string, value: V, written: boolean): SlotRecord;
  /** The agent keeps the file in memory, and may write an older version back. */
  writesBack?: boolean;
  preview(name: string, value: V | undefined): Preview;
}

export interface Board<V> {
  library: Library<V>;
  places: Place<V>[];
  /** The same kind's library in another profile. */
  libraryOf?(profile: Profile): Library<V>;
  /** Runs once the board's rows are planned. */
  finish?(): void;
}

/** An explicit request about one item, such as `resolve`, `import` or `restore` makes. */
export interface Request<V> {
  /** The library's new value. `null` removes the item. */
  value?: V | null;
  /** The target that `value` came from. */
  from?: string;
  /** Places whose present content counts as agreed, with the variables that must be set before it is replaced. */
  agreed?: Map<Place<V>, string[]>;
  /** Sets aside and overwrites whatever differs. */
  force?: boolean;
  /** Changes the library only. The next sync tells the agents. */
  storeOnly?: boolean;
}

/** What all boards of one plan share. */
export interface Context {
  workspace: Workspace;
  program: Program;
  ledger: Ledger;
  profile: Profile;
  plan: Plan;
  /** Variables that name a home which no account has. The plan warns of them. */
  strays: Problem[];
  /** Limits the plan to these targets, without making the others look dropped. */
  selected?: ReadonlySet<string>;
  prune: boolean;
  /** Set for a project. Only that needs them loaded. */
  guards?: typeof import("./project.ts");
  /** Set where an agent merges an account's or a project's servers over others. */
  keepApart?(context: Context, board: Board<Server>): void;
  /** Folders in which a link has just failed. */
  failedLinks: ReadonlySet<string>;
  /** Another profile of the manifest. `undefined` if there is none by that name, `null` if it is invalid. */
  otherProfile(name: string): Profile | null | undefined;
  /** A target for a place that the profile no longer uses. */
  formerTarget(agent: string): Target | undefined;
}

export function isSelected({ selected }: Context, target: string): boolean {
  return !selected || selected.has(target);
}

export function warn({ plan }: Context, warning: string): void {
  plan.warnings.push(warning);
}
