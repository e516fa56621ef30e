import { readUserJson } from "../formats/read.ts";
import { readText } from "../host/files.ts";
import { printAt } from "../host/tree.ts";
import { Failure } from "../model/problem.ts";
import { instructionsBoard } from "../plan/instructions.ts";
import { planMemory } from "../plan/memory/mod.ts";
import { reconcile } from "../plan/reconcile.ts";
import { serverBoard } from "../plan/servers/board.ts";
import { skillBoard } from "../plan/skills/board.ts";
import { skillAt } from "../plan/skills/skill.ts";
import { EARLIER, listSetAside, type SetAside } from "../store/archive.ts";
import { matcherFor } from "./item_name.ts";
import { type Session, withProfile } from "./session.ts";
import { sync } from "./sync.ts";
import { type Outcome, recoverFirst } from "./transact.ts";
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
  const notes = await recoverFirst(session.workspace, options.dryRun);
  // What was deleted since the last sync is set aside only by the next one.
  await syncIfItSetsAside(session, options);
  const found = setAsideItems(session).find((item) => item.id === options.name || matcherFor(options.name)(item));
  if (!found) {
    const names = [...new Set(setAsideItems(session).map(({ name }) => name))];
    const remedy = names.length > 0 ? `Set aside: ${names.join(", ")}` : "Nothing is set aside.";
    throw new Failure({ code: "not-found", message: `nothing called "${options.name}" is set aside`, remedy });
  }

  const { kind, name, path, from } = found;
  return withProfile(session, { ...options, command: "restore", skipConflicts: true }, (context) => {
    context.plan.warnings.push(...notes);
    if (kind === "memory") {
      planMemory(context, { name, keep: { print: printAt(path), path } });
    } else if (kind === "skill") {
      reconcile(skillBoard(context), context, new Map([[name, { value: skillAt(path) }]]));
    } else if (kind === "instructions") {
      const value = { text: readText(path) ?? "", time: Date.now() };
      reconcile(instructionsBoard(context), context, new Map([[name, { value }]]));
    } else {
      const board = serverBoard(context);
      const server = board.library.fromEntry(name, readUserJson(readText(path) ?? "", path));
      // An agent's own version was never shared, so its literals need the user's word.
      const isCleared = from === "library" || from === EARLIER || options.allowLiteral;
      const value = isCleared ? server : withVariables(context, board.library, name, server).value;
      reconcile(board, context, new Map([[name, { value }]]));
    }
  });
}

async function syncIfItSetsAside(session: Session, { name, profile, dryRun }: RestoreOptions): Promise<void> {
  const { plan } = await sync(session, { profile, dryRun: true });
  const isGoing = plan.changes.some((row) => matcherFor(name)(row) && row.status === "remove");
  if (isGoing) await sync(session, { profile, dryRun, skipConflicts: true });
}
