// What the page can ask for. Each call checks its input and hands it to a use case.

import * as v from "valibot";
import { doctor } from "../app/doctor.ts";
import type { Placeholders } from "../app/hidden_words.ts";
import { history, undo } from "../app/history.ts";
import { importItems } from "../app/import.ts";
import { init } from "../app/init.ts";
import { readInstructions, revisionOf, saveInstructions } from "../app/instructions.ts";
import { overview } from "../app/overview.ts";
import { readPasted } from "../app/pasted_servers.ts";
import { previews } from "../app/previews.ts";
import { knownProjects, reviewMasked, trustReviewed } from "../app/project_review.ts";
import { resolve } from "../app/resolve.ts";
import { restore, setAsideItems } from "../app/restore.ts";
import { addServer, addServers, presetEntry, removeServer } from "../app/servers.ts";
import type { Session } from "../app/session.ts";
import { openSharedFolder } from "../app/shared_folder.ts";
import { switchItem } from "../app/switch_item.ts";
import { sync } from "../app/sync.ts";
import { isDryRunForced, type Outcome } from "../app/transact.ts";
import { setTrust } from "../app/trust.ts";
import { Failure } from "../model/problem.ts";
import { PRESETS } from "../sources/presets.ts";
import { findProject } from "../sources/project.ts";
import { boolean, filled, list, object, oneOf, string } from "../sources/schema_parts.ts";
import type { Changes } from "./changes.ts";
import { type Receipt, receiptOf, summaryOf } from "./receipts.ts";

/** What lasts as long as one `agb ui`. */
export interface Launch {
  session: Session;
  /** From the command line. */
  profile?: string;
  changes: Changes;
  placeholders: Placeholders;
}

type InputOf<Entries extends v.ObjectEntries> = v.InferOutput<v.StrictObjectSchema<Entries, undefined>>;
export type Endpoint<Input, Output> = (launch: Launch, input: Input) => Promise<Output>;

/** A call that runs only on input of this shape. */
function checked<const Entries extends v.ObjectEntries, Output>(
  entries: Entries,
  run: (launch: Launch, input: InputOf<Entries>) => Output | Promise<Output>,
): Endpoint<InputOf<Entries>, Output> {
  return async (launch, input) => {
    const { success, output, issues } = v.safeParse(object(() => entries), input);
    if (success) return await run(launch, output);
    throw new Failure({
      code: "bad-request",
      message: `${v.getDotPath(issues[0]) ?? "the body"} ${issues[0].message}`,
    });
  };
}

/** A call that runs one transaction, and answers with its receipt. */
function writes<const Entries extends v.ObjectEntries>(
  entries: Entries,
  run: (session: Session, input: InputOf<Entries>) => Promise<Outcome>,
): Endpoint<InputOf<Entries>, Receipt> {
  return checked(entries, ({ session }, input) => receiptOf(session, () => run(session, input)));
}

const profile = v.optional(filled);
const scope = { profile, project: v.optional(filled) };
const flag = v.optional(boolean);

export const API = {
  about: checked({}, ({ session, profile }) => ({
    profile,
    dryRun: isDryRunForced(session.workspace),
    presets: [...PRESETS].map(([name, { description }]) => ({ name, description })),
  })),
  changes: checked({ seen: v.optional(v.number()) }, ({ changes }, { seen }) => changes.after(seen)),
  overview: checked(scope, ({ session, changes }, input) => {
    return overview(session, { ...input, onOpen: (profile) => changes.follow(profile) });
  }),
  previews: checked({ ...scope, items: list(string) }, ({ session }, input) => previews(session, input)),
  history: checked({}, ({ session }) => history(session).map(summaryOf)),
  setAside: checked({}, ({ session }) => setAsideItems(session)),
  doctor: checked({ profile }, ({ session }, input) => doctor(session, input)),

  init: writes({ profile }, init),
  sync: writes({ ...scope, prune: flag, skipConflicts: flag }, sync),
  switchItem: writes({ profile, kind: oneOf("mcp", "skill"), name: string, target: filled, on: boolean }, switchItem),
  resolve: writes({ ...scope, name: filled, keep: filled, allowLiteral: flag }, resolve),
  import: writes({ profile, names: list(filled), from: v.optional(filled) }, importItems),
  undo: writes({ only: filled, skipConflicts: flag }, undo),
  restore: writes({ profile, name: filled }, restore),

  addPreset: writes({ ...scope, name: filled }, (session, input) => {
    return addServer(session, { ...input, entry: presetEntry(input.name) });
  }),
  addServers: writes({ ...scope, name: v.optional(string), json: string, allowLiteral: flag }, (session, input) => {
    const entries = readPasted(input.json, input.name);
    return addServers(session, { ...input, entries, refusesLiterals: !input.allowLiteral });
  }),
  removeServer: writes({ ...scope, name: string }, removeServer),

  openFolder: checked({ profile }, ({ session }, input) => openSharedFolder(session, input.profile)),
  instructions: checked({ profile }, async ({ session, placeholders }, input) => {
    const { text, revision } = await readInstructions(session, input.profile);
    return { text: placeholders.hide(text), revision };
  }),
  saveInstructions: checked({ profile, text: string, revision: string }, async ({ session, placeholders }, input) => {
    const text = placeholders.reveal(input.text);
    const receipt = await receiptOf(session, () => saveInstructions(session, { ...input, text }));
    return { ...receipt, revision: revisionOf(text) };
  }),

  projects: checked({}, ({ session }) => knownProjects(session)),
  findProject: checked(
    { project: filled },
    ({ session }, input) => findProject(session.workspace.environment, input.project),
  ),
  reviewProject: checked({ project: filled }, ({ session }, { project }) => reviewMasked(session, project)),
  trust: writes({ project: filled, digest: filled }, (session, { project, digest }) => {
    return trustReviewed(session, project, digest);
  }),
  revoke: writes({ project: filled }, (session, { project }) => {
    return setTrust(session, findProject(session.workspace.environment, project), undefined);
  }),
};
