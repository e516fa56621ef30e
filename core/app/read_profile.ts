// Looking at a profile without writing.

import type { Context } from "../plan/board.ts";
import { type Scope, type Session, withProfile } from "./session.ts";
import type { Outcome } from "./transact.ts";

/** A dry run that also gives what `look` returned. It waits for a running sync, so it never sees half of one. */
export async function readProfile<T>(
  session: Session,
  scope: Scope,
  look: (context: Context) => T | Promise<T>,
): Promise<Outcome & { seen: T }> {
  let seen!: T;
  const options = { ...scope, command: "read", dryRun: true };
  const outcome = await withProfile(session, options, async (context) => seen = await look(context));
  return { ...outcome, seen };
}
