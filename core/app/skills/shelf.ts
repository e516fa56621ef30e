// The shared skills together with their pins. Every skill command changes both in one transaction.

import { lstatOf } from "../../host/files.ts";
import { filesOf } from "../../host/tree.ts";
import { sameValue } from "../../model/json.ts";
import { attempt, Failure } from "../../model/problem.ts";
import type { Context, Request } from "../../plan/board.ts";
import { isUnsupported } from "../../plan/gather.ts";
import { reconcile } from "../../plan/reconcile.ts";
import { noSharedFolder } from "../../plan/servers/library.ts";
import { type SkillBoard, skillBoard } from "../../plan/skills/board.ts";
import { warnOfFrontMatter } from "../../plan/skills/front_matter.ts";
import { type Skill, whyUnstorable } from "../../plan/skills/skill.ts";
import { newlyExecutable } from "../../plan/skills/update.ts";
import { problemAt } from "../../sources/manifest.ts";
import { contentHash } from "../../sources/skill_hash.ts";
import { loadSkillLock, lockSteps, type Pin, type SkillLock } from "../../sources/skill_lock.ts";
import { readProfile } from "../read_profile.ts";
import { type Session, withProfile } from "../session.ts";
import { type Outcome, recoverFirst } from "../transact.ts";
import type { Download } from "./extract.ts";

export interface SkillOptions {
  profile?: string;
  dryRun?: boolean;
  /** Replaces what was edited or is in the way, and sets it aside. */
  force?: boolean;
}

/** `shadowed` means that the profile has its own skill of that name. */
export type PinState = "pinned" | "edited" | "missing" | "shadowed";

/** What happens to one skill in the shared folder. */
export interface SkillChange {
  name: string;
  before?: Pin;
  after?: Pin;
  files: { path: string; status: "add" | "update" | "remove" }[];
}

export interface SkillOutcome extends Outcome {
  skills: SkillChange[];
}

export class Shelf {
  readonly lock: SkillLock;
  readonly board: SkillBoard;
  readonly changes: SkillChange[] = [];
  readonly #requests = new Map<string, Request<Skill>>();

  constructor(readonly context: Context, readonly force = false) {
    if (!context.profile.shared) throw noSharedFolder(context.profile);
    this.lock = loadSkillLock(context.profile.shared);
    this.board = skillBoard(context, true, true);
    const { shared } = this.board.library;
    if (shared?.problem) throw new Failure(shared.problem);
  }

  /** The skill of this name in the shared folder. One that cannot be read is an error, never missing. */
  skill(name: string): Skill | undefined {
    const { items, invalid } = this.board.library;
    if (invalid?.has(name)) throw new Failure(invalid.get(name)!);
    return items.get(name)?.shared ? items.get(name)!.value : undefined;
  }

  /** How the skill of this name compares with a content hash. */
  stateOf(name: string, hash: string): PinState {
    if (this.context.profile.skills.has(name)) return "shadowed";
    const skill = this.skill(name);
    if (!skill) return "missing";
    return contentHash(skill.from, skill.tree()) === hash && !this.#hasEditedCopy(name, skill) ? "pinned" : "edited";
  }

  /** An edit in an agent's copy reaches the shared folder only with the next sync. */
  #hasEditedCopy(name: string, skill: Skill): boolean {
    return this.board.places.some((place) => {
      const base = this.context.ledger.slots(place.key)[name]?.base;
      if (!base?.startsWith("folder:") || !place.names.has(name)) return false;
      const print = attempt(() => {
        const copy = place.read(name);
        return isUnsupported(copy) ? base : copy.tree().print;
      });
      return print !== base && print !== skill.tree().print;
    });
  }

  /** Puts a download in the shared folder and the agents. */
  put(name: string, pin: Pin, { skill, warnings }: Download): void {
    const { profile, plan, workspace } = this.context;
    if (profile.skills.has(name)) {
      const at = ["setup", "profiles", profile.name, "skills", name];
      throw new Failure(problemAt(profile.manifest, at, "already has this name", "Remove or rename it there."));
    }
    const old = this.skill(name);
    const flaw = old && lstatOf(old.path)?.isSymlink && old.tree().print !== skill.tree().print
      ? `${old.path} is a link to a folder of yours. To drop the link: agb skill remove ${name}`
      : whyUnstorable(this.board.library.dir!, workspace.environment.os, name, skill.tree());
    if (flaw) throw new Failure({ code: "unstorable", message: `"${name}" cannot be stored: ${flaw}` });
    plan.warnings.push(...warnings);
    this.#requests.set(name, { value: skill, force: this.force });
    this.repin(name, pin, changedFiles(old, skill));
  }

  /** Gives the agents a skill that is already in the shared folder. */
  spread(name: string): void {
    this.#requests.set(name, { force: this.force });
  }

  /** Takes a skill out of the shared folder, the agents and the lockfile. */
  drop(name: string): void {
    const old = this.skill(name);
    if (!this.context.profile.skills.has(name)) this.#requests.set(name, { value: old && null, force: true });
    this.repin(name, undefined, changedFiles(old, undefined));
  }

  repin(name: string, after: Pin | undefined, files: SkillChange["files"] = []): void {
    this.changes.push({ name, before: this.lock.pins.get(name), after, files });
  }

  /** Turns all that was asked for into steps. */
  plan(): void {
    const { board, context, context: { plan } } = this;
    // The board's own steps set vanished skills aside. Without a reconcile to finish that, it is left to a sync.
    if (this.#requests.size === 0) plan.steps.length = 0;
    else reconcile(board, context, this.#requests);
    plan.steps.push(...lockSteps(this.lock, new Map(this.changes.map(({ name, after }) => [name, after]))));
    warnOfFrontMatter(context, board.library, plan.changes.filter(({ status }) => status === "add"));
  }
}

/** With those that only become executable. */
export function changedFiles(old: Skill | undefined, next: Skill | undefined): SkillChange["files"] {
  const [before, after] = [old, next].map((skill) => filesOf(skill?.tree() ?? { print: "" }));
  const executable = new Set(old && next && newlyExecutable(old, next));
  return [...new Set([...before.keys(), ...after.keys()])].sort()
    .filter((path) => before.get(path) !== after.get(path) || executable.has(path))
    .map((path) => ({ path, status: !before.has(path) ? "add" : after.has(path) ? "update" : "remove" }));
}

/** Looks at the shelf, and writes nothing. */
export async function readShelf<T>(session: Session, { profile }: SkillOptions, look: (shelf: Shelf) => T): Promise<T> {
  return (await readProfile(session, { profile }, (context) => look(new Shelf(context)))).seen;
}

/**
 * Runs a command in two parts. `prepare` may take its time, since it holds no lock. What it returns then fills the
 * transaction, and is called again if files change meanwhile.
 */
export async function changeShelf(
  session: Session,
  options: SkillOptions & { command: string },
  prepare: () => Promise<(shelf: Shelf) => void> | ((shelf: Shelf) => void),
): Promise<SkillOutcome> {
  const notes = await recoverFirst(session.workspace, options.dryRun);
  const fill = await prepare();
  let skills: SkillChange[] = [];
  const { command, profile, dryRun } = options;
  const outcome = await withProfile(session, { command, profile, dryRun, skipConflicts: true }, (context) => {
    const shelf = new Shelf(context, options.force);
    context.plan.warnings.push(...notes);
    fill(shelf);
    shelf.plan();
    skills = shelf.changes.filter(({ before, after, files }) => files.length > 0 || !sameValue(before, after));
  });
  return { ...outcome, skills };
}
