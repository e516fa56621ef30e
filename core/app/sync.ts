import { planSync } from "../plan/make_plan.ts";
import { type Scope, type Session, withProfile } from "./session.ts";
import type { Outcome, RunOptions } from "./transact.ts";

export type SyncOptions = Scope & Omit<RunOptions, "command">;

export function sync(session: Session, options: SyncOptions = {}): Promise<Outcome> {
  return withProfile(session, { ...options, command: "sync" }, planSync);
}
