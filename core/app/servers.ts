// Adding and removing the servers of the shared folder.

import { type JsonObject, sameValue } from "../model/json.ts";
import { Failure } from "../model/problem.ts";
import { describeSuspects, suspectsOf } from "../model/secrets.ts";
import type { Server } from "../model/server.ts";
import { type Context, type Request, warn } from "../plan/board.ts";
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

export interface Additions extends Omit<ServerOptions, "name"> {
  entries: Map<string, JsonObject>;
  /** Fails on a value that may be a credential, where there would only be a warning. */
  refusesLiterals?: boolean;
}

export function addServer(session: Session, options: ServerOptions & { entry: JsonObject }): Promise<Outcome> {
  return addServers(session, { ...options, entries: new Map([[options.name, options.entry]]) });
}

/** Adds entries to `mcp.json`, all or none, and gives them to the agents at once. */
export function addServers(session: Session, options: Additions): Promise<Outcome> {
  return withProfile(session, { ...options, command: "mcp add", skipConflicts: true }, (context) => {
    if (!context.profile.shared) throw noSharedFolder(context.profile);
    const board = serverBoard(context);
    const requests = new Map<string, Request<Server>>();
    const doubts: string[] = [];
    for (const [name, entry] of options.entries) {
      const value = admit(board.library, name, entry);
      requests.set(name, board.library.items.has(name) ? {} : { value });
      const suspects = describeSuspects(suspectsOf(value));
      if (suspects) doubts.push(`"${name}" is written to every agent with its ${suspects} as given`);
    }
    const remedy = "For a credential, use '${NAME}'.";
    if (options.refusesLiterals && doubts.length > 0) {
      throw new Failure(doubts.map((message) => ({ code: "literal", message, remedy })));
    }
    for (const doubt of doubts) warn(context, `${doubt}. ${remedy}`);
    if (context.profile.project) trustOnly(context, board.library, options.entries);
    reconcile(board, context, requests);
  });
}

/** The server that an entry declares, if it may go into the library under this name. */
function admit(library: ServerLibrary, name: string, entry: JsonObject): Server {
  if (!/^[A-Za-z0-9][\w-]*$/.test(name)) {
    const remedy = "Use letters, digits, - and _, which every agent accepts.";
    throw new Failure({ code: "bad-name", message: `${JSON.stringify(name)} cannot be a server's name`, remedy });
  }
  const value = library.fromEntry(name, entry);
  const old = library.items.get(name);
  if (!old || sameValue(old.value, value)) return value;
  const remedy = `Choose another name, or first: agb mcp remove ${name}`;
  throw new Failure({ code: "name-taken", message: `there is already a different server called "${name}"`, remedy });
}

/** The user has just typed these servers, so they are trusted. The project's other servers are not. */
function trustOnly({ workspace, profile, plan }: Context, library: ServerLibrary, entries: Additions["entries"]): void {
  const known = trustedProjects(workspace).get(profile.project!);
  const stored = [...entries].map(([name, entry]) => [name, library.entryOf(name) ?? entry]);
  const servers = { ...known?.servers, ...fingerprints(Object.fromEntries(stored)) };
  plan.steps.push(...trustSteps(workspace, profile.project!, { ...known, servers }));
  for (const name of entries.keys()) library.invalid?.delete(name);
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
