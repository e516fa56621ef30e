// Reading and saving the shared AGENTS.md.

import { hash } from "../formats/hash.ts";
import { normalize } from "../formats/prose.ts";
import { Failure } from "../model/problem.ts";
import type { Board, Context } from "../plan/board.ts";
import { INSTRUCTIONS, instructionsBoard, type Prose } from "../plan/instructions.ts";
import { reconcile } from "../plan/reconcile.ts";
import { noSharedFolder } from "../plan/servers/library.ts";
import { readProfile } from "./read_profile.ts";
import { type Session, withProfile } from "./session.ts";
import type { Outcome } from "./transact.ts";

export interface Instructions {
  /** With LF line ends. It may hold a credential. */
  text: string;
  /** Tells this text from any other. */
  revision: string;
}

export async function readInstructions(session: Session, profile?: string): Promise<Instructions> {
  return (await readProfile(session, { profile }, (context) => open(context).current)).seen;
}

/**
 * Writes the text and syncs it. `revision` is that of the version which was edited: if the file has changed since,
 * what it holds now goes to `conflicts/`, like any version that a newer one beats.
 */
export function saveInstructions(session: Session, options: Instructions & { profile?: string }): Promise<Outcome> {
  const { text, revision, profile } = options;
  return withProfile(session, { profile, command: "save instructions", skipConflicts: true }, (context) => {
    if (!text.trim()) {
      const remedy = "An empty file is taken for an accident and filled again from the agents. Leave at least a line.";
      throw new Failure({ code: "empty", message: "the instructions cannot be empty", remedy });
    }
    const { board, board: { library }, current } = open(context);
    const { steps } = context.plan;
    const old = library.items.get(INSTRUCTIONS)?.value;
    if (old && current.revision !== revision && current.text !== normalize(text)) {
      steps.push(...library.setAside(INSTRUCTIONS, old, "library"));
    }
    const saved = library.store(INSTRUCTIONS, { text, time: Date.now() });
    library.items.set(INSTRUCTIONS, saved.item!);
    // As if the file held the text already. If an agent's was edited too, settling that writes the file.
    reconcile(board, context);
    steps.push(...saved.steps.filter(({ path }) => !steps.some((step) => step.path === path)));
  });
}

function open(context: Context): { board: Board<Prose>; current: Instructions } {
  const board = instructionsBoard(context);
  const { shared, items } = board.library;
  if (!shared) throw noSharedFolder(context.profile);
  if (shared.problem) throw new Failure(shared.problem);
  const text = normalize(items.get(INSTRUCTIONS)?.value.text ?? "");
  return { board, current: { text, revision: revisionOf(text) } };
}

export function revisionOf(text: string): string {
  return hash(normalize(text));
}
