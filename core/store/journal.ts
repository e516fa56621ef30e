// Each transaction has a journal: `sync-backups/journal.json` while it is open, and afterwards `ID/sync.json`
// beside the copies of what it replaced.

import { listFolder, lstatOf } from "../host/files.ts";
import {
  createFile,
  createFolder,
  flushFolder,
  PRIVATE_FILE,
  PRIVATE_FOLDER,
  remove,
  rename,
  replaceFile,
} from "../host/write.ts";
import { basename, dirname, join } from "../model/paths.ts";
import type { Change, EditStep, Print, PutStep, ValueChange } from "../model/plan.ts";
import { readStored } from "./stored_json.ts";
import { fromPortable, toPortable, type Workspace } from "./workspace.ts";

export type JournalStep =
  | Omit<PutStep, "content"> & { mode?: number }
  | JournalEdit;

export interface JournalEdit extends Omit<EditStep, "exact"> {
  creates?: boolean;
  /** The fingerprint of the whole file that an exact undo leaves. */
  exactly?: Print;
}

export interface Journal {
  version: number;
  id: string;
  origin: string;
  time: string;
  command: string;
  profile?: string;
  /** The rows that it carried out. */
  changes: Change[];
  steps: JournalStep[];
  madeDirs: string[];
  ledger: ValueChange[];
  undoes?: { id: string; madeDirs: string[] };
}

export type Summary = Pick<Journal, "id" | "time" | "command" | "profile" | "changes"> & { undoneId?: string };

export const JOURNAL_VERSION = 1;
const KEPT_SYNCS = 50;
const ID = /^\d{6,}-/;
const REMEDY = "Move it out of sync-backups. The copies beside it are ordinary files.";

const openPath = ({ backups }: Workspace): string => join(backups, "journal.json");
const closedPath = ({ backups }: Workspace, id: string): string => join(backups, id, "sync.json");

/** The ids of the stored transactions, oldest first. */
function storedIds({ backups }: Workspace): string[] {
  const ids = (listFolder(backups) ?? []).map(({ name }) => name).filter((name) => ID.test(name));
  return ids.sort((a, b) => parseInt(a) - parseInt(b));
}

export function nextId(workspace: Workspace, time: string): string {
  const number = parseInt(storedIds(workspace).at(-1) ?? "0") + 1;
  return `${String(number).padStart(6, "0")}-${compactTime(time)}`;
}

/** An ISO time as part of a file name. */
export function compactTime(time: string): string {
  return time.replace(/[-:.]/g, "");
}

/** The files that belong to one step: its backup, and its temporary names beside the destination. */
export function filesOfStep(workspace: Workspace, { id, steps }: Journal, index: number): StepFiles {
  const { path } = steps[index];
  const temporary = join(dirname(path), `.agb-${id}-${index}`);
  return {
    // The backups may be on a drive that takes fewer names than the destination's.
    backup: join(workspace.backups, id, `${index}-${basename(path).slice(0, 100).replace(/[^\w.-]|\.$/g, "_")}`),
    receipt: join(workspace.backups, id, `${index}.lock`),
    staged: `${temporary}.new`,
    displaced: `${temporary}.old`,
    rewritten: `${temporary}.tmp`,
  };
}

export interface StepFiles {
  backup: string;
  receipt: string;
  staged: string;
  displaced: string;
  /** Where recovery writes the old content before renaming it back. */
  rewritten: string;
}

/** How far the open transaction is. While it is staging, nothing but new links has touched a destination. */
export type Phase = "staging" | "swapping" | "partly-reverted";

const phasePath = ({ backups }: Workspace, { id }: Journal, phase: Phase): string => join(backups, id, phase);

export function phaseOf(workspace: Workspace, journal: Journal): Phase {
  const marked = ["swapping", "partly-reverted"] as const;
  return marked.find((phase) => lstatOf(phasePath(workspace, journal, phase))) ?? "staging";
}

/** The phase is the name of an empty file, so that leaving "swapping" needs no disk space. */
export function setPhase(workspace: Workspace, journal: Journal, phase: Phase): void {
  const marker = phasePath(workspace, journal, "swapping");
  if (phase === "swapping") createFile(marker, "", { mode: PRIVATE_FILE, durable: false });
  else if (phase === "staging") remove(marker);
  else rename(marker, phasePath(workspace, journal, phase));
  flushFolder(dirname(marker));
}

export function openJournal(workspace: Workspace, journal: Journal): void {
  const portable = mapPaths(journal, (path) => toPortable(workspace, path));
  // A TOML entry may hold an integer that JSON cannot. The backup has it exactly.
  const text = JSON.stringify(portable, (_key, value) => typeof value === "bigint" ? Number(value) : value);
  replaceFile(openPath(workspace), `${openPath(workspace)}.new`, text, { mode: PRIVATE_FILE });
  createFolder(join(workspace.backups, journal.id), PRIVATE_FOLDER);
}

export function hasOpenJournal(workspace: Workspace): boolean {
  return lstatOf(openPath(workspace)) !== undefined;
}

export function readOpenJournal(workspace: Workspace): Journal | undefined {
  return read(workspace, openPath(workspace));
}

/** Files the open journal in the history, and drops the backups that are past the limit. */
export function closeJournal(workspace: Workspace, journal: Journal): void {
  const { id } = journal;
  for (const old of storedIds(workspace).slice(0, -KEPT_SYNCS)) {
    // The journal goes first, so that a half-removed sync is never offered for undo.
    remove(closedPath(workspace, old));
    remove(join(workspace.backups, old));
  }
  createFolder(join(workspace.backups, id), PRIVATE_FOLDER);
  rename(openPath(workspace), closedPath(workspace, id));
  remove(phasePath(workspace, journal, "swapping"));
}

/** Forgets the open journal. With `keepBackups`, its copies stay for the user to look at. */
export function discardJournal(workspace: Workspace, { id }: Journal, keepBackups = false): void {
  if (!keepBackups) remove(join(workspace.backups, id));
  remove(openPath(workspace));
}

/** The finished transactions of this machine and home, newest first. */
export function readHistory(workspace: Workspace): IteratorObject<Journal> {
  return storedJournals(workspace).map((journal) => mapPaths(journal, (path) => fromPortable(workspace, path)));
}

/** As `readHistory`, without what only an undo needs, which is most of a journal. */
export function readSummaries(workspace: Workspace): IteratorObject<Summary> {
  return storedJournals(workspace).map(({ id, time, command, profile, changes, undoes }) => {
    for (const change of changes) change.path = fromPortable(workspace, change.path);
    return { id, time, command, profile, changes, undoneId: undoes?.id };
  });
}

function* storedJournals(workspace: Workspace): Generator<Journal> {
  for (const id of storedIds(workspace).reverse()) {
    const journal = readStored<Journal>(closedPath(workspace, id), JOURNAL_VERSION, REMEDY);
    if (journal?.origin === workspace.origin) yield journal;
  }
}

function read(workspace: Workspace, path: string): Journal | undefined {
  const journal = readStored<Journal>(path, JOURNAL_VERSION, REMEDY);
  return journal && mapPaths(journal, (stored) => fromPortable(workspace, stored));
}

function mapPaths(journal: Journal, map: (path: string) => string): Journal {
  const { changes, steps, madeDirs, undoes } = journal;
  return {
    ...journal,
    changes: changes.map((change) => ({ ...change, path: map(change.path) })),
    steps: steps.map((step) => ({
      ...step,
      path: map(step.path),
      ...(step.op === "edit" && step.lock && { lock: map(step.lock) }),
    })),
    madeDirs: madeDirs.map(map),
    undoes: undoes && { id: undoes.id, madeDirs: undoes.madeDirs.map(map) },
  };
}
