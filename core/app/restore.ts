import { readUserJson } from "../formats/read.ts";
import { shellWord } from "../formats/shell.ts";
import { readText } from "../host/files.ts";
import { printAt } from "../host/tree.ts";
import { attempt, Failure } from "../model/problem.ts";
import { type Board, warn } from "../plan/board.ts";
import { credentialInSkill, refuseCredential } from "../plan/credentials_in_files.ts";
import { instructionsBoard } from "../plan/instructions.ts";
import { planMemory } from "../plan/memory/mod.ts";
import { reconcile } from "../plan/reconcile.ts";
import { serverBoard } from "../plan/servers/board.ts";
import { skillBoard } from "../plan/skills/board.ts";
import { skillAt } from "../plan/skills/skill.ts";
import { loadManifest } from "../sources/manifest.ts";
import { pickProfile } from "../sources/profile.ts";
import { EARLIER, listSetAside, PROJECT_MARK, projectTag, type SetAside } from "../store/archive.ts";
import { trustedProjects } from "../store/trust.ts";
import { matcherFor } from "./item_name.ts";
import { type LostSource, lostSources, planRefill, savedVersion } from "./lost_source.ts";
import { type Session, withProfile } from "./session.ts";
import { sync } from "./sync.ts";
import { type Outcome, recoverFirst, transact } from "./transact.ts";
import { withVariables } from "./variables.ts";

export interface RestoreOptions {
  /** An item's name, for its newest version, or the id of any version. */
  name: string;
  profile?: string;
  allowLiteral?: boolean;
  dryRun?: boolean;
}

export function setAsideItems({ workspace }: Session): SetAside[] {
  return listSetAside(workspace);
}

/** Puts a set-aside item back in the library and the agents. A version that it replaces is set aside in turn. */
export async function restore(session: Session, options: RestoreOptions): Promise<Outcome> {
  const { workspace } = session;
  const notes = await recoverFirst(workspace, options.dryRun);
  const manifest = loadManifest(workspace.manifest);
  const profile = manifest && attempt(() => pickProfile(manifest, options.profile));
  // A project's item needs no profile.
  if (profile instanceof Failure && !findSetAside(session, options.name)?.from.includes(PROJECT_MARK)) throw profile;
  let outcome: Outcome | undefined;
  if (typeof profile === "string") {
    outcome = await refill(session, profile, lostSources(workspace, manifest!, profile), options);
    // What was deleted since the last sync is set aside only by the next one.
    if (!outcome) await syncIfItSetsAside(session, options);
  }
  outcome ??= await restoreSetAside(session, options);
  outcome.plan.warnings.unshift(...notes);
  return outcome;
}

/** Restores the skill if its folder is among the `lost`, and passes it on once no other is. */
async function refill(
  session: Session,
  profile: string,
  lost: LostSource[],
  options: RestoreOptions,
): Promise<Outcome | undefined> {
  const { workspace } = session;
  const run = { profile, command: "restore", dryRun: options.dryRun, skipConflicts: true };
  for (const source of lost) {
    const saved = savedVersion(workspace, source, options.name);
    if (!saved) continue;
    if (!isCleared(saved.from, options)) refuseCredential(source.names[0], credentialInSkill(skillAt(saved.path)));
    const filled = await transact(workspace, run, () => planRefill(workspace, profile, source, saved));
    if (!filled.applied || lost.some(({ folder }) => folder !== source.folder)) return filled;
    const requests = new Map(source.names.map((name) => [name, {}]));
    const passedOn = await withProfile(session, run, (context) => reconcile(skillBoard(context), context, requests));
    passedOn.plan.changes.unshift(...filled.plan.changes);
    return passedOn;
  }
}

/** An agent's own version was never shared, so its credentials need the user's word. */
function isCleared(from: string, { allowLiteral = false }: RestoreOptions): boolean {
  return from === "library" || from === EARLIER || allowLiteral;
}

function findSetAside(session: Session, written: string): SetAside | undefined {
  return setAsideItems(session).find((item) => item.id === written || matcherFor(written)(item));
}

function restoreSetAside(session: Session, options: RestoreOptions): Promise<Outcome> {
  const found = findSetAside(session, options.name);
  if (!found) {
    const names = [...new Set(setAsideItems(session).map(({ name }) => name))];
    const remedy = names.length > 0 ? `Set aside: ${names.join(", ")}` : "Nothing is set aside.";
    throw new Failure({ code: "not-found", message: `nothing called "${options.name}" is set aside`, remedy });
  }

  const { kind, name, path } = found;
  const [from, tag] = found.from.split(PROJECT_MARK);
  const project = tag && projectOf(session, found, tag);
  const mayShare = isCleared(from, options);
  return withProfile(session, { ...options, project, command: "restore", skipConflicts: true }, (context) => {
    function putBack<V>(board: Board<V>, value: V): void {
      const { library } = board;
      if (!mayShare) refuseCredential(name, library.credentialIn?.(value, library.items.get(name)?.value));
      // Whether a project's agents get it is a matter of trust, which its sync checks.
      reconcile(board, context, new Map([[name, { value, storeOnly: !!project }]]));
    }
    if (project) warn(context, `It belongs to a project. To pass it on: agb sync --project ${shellWord(project)}`);
    if (kind === "memory") planMemory(context, { name, keep: { print: printAt(path), path } });
    else if (kind === "skill") putBack(skillBoard(context, true, true), skillAt(path));
    else if (kind === "instructions") {
      putBack(instructionsBoard(context), { text: readText(path) ?? "", time: Date.now() });
    } else {
      const board = serverBoard(context);
      const server = board.library.fromEntry(name, readUserJson(readText(path) ?? "", path));
      putBack(board, mayShare ? server : withVariables(context, board.library, name, server).value);
    }
  });
}

function projectOf({ workspace }: Session, { name, path }: SetAside, tag: string): string {
  const project = trustedProjects(workspace).keys().find((project) => projectTag(workspace, project) === tag);
  if (project) return project;
  const remedy = `Run agb trust in that project and try again, or copy it from ${path}`;
  throw new Failure({ code: "untrusted", message: `"${name}" came from a project that is not trusted`, remedy });
}

async function syncIfItSetsAside(session: Session, { name, profile, dryRun }: RestoreOptions): Promise<void> {
  const { plan } = await sync(session, { profile, dryRun: true });
  const isGoing = plan.changes.some((row) => matcherFor(name)(row) && row.status === "remove");
  if (isGoing) await sync(session, { profile, dryRun, skipConflicts: true });
}
