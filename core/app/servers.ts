// Adding and removing the servers of the shared folder.

import { type JsonObject, sameValue } from "../model/json.ts";
import { Failure } from "../model/problem.ts";
import { describeSuspects, suspectsOf } from "../model/secrets.ts";
import { type Context, warn } from "../plan/board.ts";
import { reconcile } from "../plan/reconcile.ts";
import { serverBoard } from "../plan/servers/board.ts";
import { noSharedFolder, type ServerLibrary } from "../plan/servers/library.ts";
import { PRESETS } from "../sources/presets.ts";
import { trustedProjects, trustSteps } from "../store/trust.ts";
import { fingerprints } from "../store/trust_prints.ts";
import { type Session, withProfile } from "./session.ts";
import type { Outcome } from "./transact.ts";

export interface ServerOptions {
  name: string;
  profile?: string;
  project?: string;
  dryRun?: boolean;
}

export function presetEntry(name: string): JsonObject {
  const preset = PRESETS.get(name);
  if (preset) return preset.entry;
  const remedy = `Give its address, or -- and its command. Ready servers: ${[...PRESETS.keys()].join(", ")}`;
  throw new Failure({ code: "no-preset", message: `"${name}" is not a ready server`, remedy });
}

/** Adds an entry to `mcp.json`, and gives it to the agents at once. */
export function addServer(session: Session, options: ServerOptions & { entry: JsonObject }): Promise<Outcome> {
  const { name, entry } = options;
  return withProfile(session, { ...options, command: "mcp add", skipConflicts: true }, (context) => {
    if (!context.profile.shared) throw noSharedFolder(context.profile);
    if (!/^[A-Za-z0-9][\w-]*$/.test(name)) {
      const remedy = "Use letters, digits, - and _, which every agent accepts.";
      throw new Failure({ code: "bad-name", message: `${JSON.stringify(name)} cannot be a server's name`, remedy });
    }
    const board = serverBoard(context);
    const value = board.library.fromEntry(name, entry);
    const old = board.library.items.get(name);
    if (old && !sameValue(old.value, value)) {
      const remedy = `Choose another name, or first: agb mcp remove ${name}`;
      throw new Failure({
        code: "name-taken",
        message: `there is already a different server called "${name}"`,
        remedy,
      });
    }
    const suspects = suspectsOf(value);
    if (suspects.length > 0) {
      warn(
        context,
        `"${name}" is written to every agent with its ${
          describeSuspects(suspects)
        } as given. For a credential, use '\${NAME}'.`,
      );
    }
    if (context.profile.project) trustOnly(context, board.library, name, old ? board.library.entryOf(name)! : entry);
    reconcile(board, context, new Map([[name, old ? {} : { value }]]));
  });
}

/** The user has just typed this server, so it is trusted. The project's other servers are not. */
function trustOnly(
  { workspace, profile, plan }: Context,
  library: ServerLibrary,
  name: string,
  entry: JsonObject,
): void {
  const known = trustedProjects(workspace).get(profile.project!);
  const servers = { ...known?.servers, ...fingerprints({ [name]: entry }) };
  plan.steps.push(...trustSteps(workspace, profile.project!, { ...known, servers }));
  library.invalid?.delete(name);
}

/** Takes a server out of `mcp.json` and the agents, and sets it aside. */
export function removeServer(session: Session, options: ServerOptions): Promise<Outcome> {
  const { name } = options;
  return withProfile(session, { ...options, command: "mcp remove", skipConflicts: true }, (context) => {
    const board = serverBoard(context);
    const { items, invalid, shared } = board.library;
    if (shared?.problem) throw new Failure(shared.problem);
    if (!items.has(name) && !invalid?.has(name)) {
      const remedy = `Shared servers: ${[...items.keys()].join(", ") || "none"}`;
      throw new Failure({ code: "not-found", message: `there is no shared server called "${name}"`, remedy });
    }
    reconcile(board, context, new Map([[name, { value: null }]]));
  });
}
