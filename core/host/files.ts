// Reading. Only a path that is not there counts as absent: every other error is thrown.

import { SEPARATOR } from "@std/path";
import { LIMITS } from "../model/limits.ts";
import { basename, dirname, join } from "../model/paths.ts";
import { attempt, Failure, messageOf, type Problem } from "../model/problem.ts";

const decoder = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true });

/** What has been found out inside `atOneMoment`. */
let moment: { absent: Set<string>; real: Map<string, string> } | undefined;

/**
 * Runs reads that may take the disk as standing still: a path that was absent once is not tried again, and each is
 * resolved once. Deno tells of an absent path by an exception, which costs as much as twenty reads.
 */
export function atOneMoment<T>(read: () => T): T {
  const outer = moment;
  moment ??= { absent: new Set(), real: new Map() };
  try {
    return read();
  } finally {
    moment = outer;
  }
}

function isKnownAbsent(path: string): boolean {
  const absent = moment?.absent;
  return absent !== undefined && (absent.has(path) || absent.has(path.slice(0, path.lastIndexOf(SEPARATOR))));
}

function unlessAbsent<T>(path: string, read: (path: string) => T): T | undefined {
  try {
    return read(path);
  } catch (error) {
    if (!(error instanceof Deno.errors.NotFound)) {
      throw error instanceof Failure ? error : new Failure(systemProblem("read", path, error));
    }
    // To any other call, a link that leads nowhere looks absent too.
    if (read === Deno.lstatSync) moment?.absent.add(path);
  }
}

/** Whether Windows refused with one of the errors that it gives for a file which another program has open. */
export function mayBeHeldOpen(error: unknown): boolean {
  return Deno.build.os === "windows" && /\(os error (5|32|33)\)/.test(messageOf(error));
}

/** Words an error of the operating system for the user. */
export function systemProblem(action: "read" | "write", path: string, error: unknown): Problem {
  const cause = messageOf(error).replace(/\.? \(os error \d+\).*/s, "");
  const remedy = /space|quota/i.test(cause)
    ? "Free some space on that drive, then try again."
    : /busy/i.test(cause)
    ? "A file that is mounted by itself cannot be replaced. Mount its folder instead, or close what is using it."
    : mayBeHeldOpen(error)
    ? `Close any program that has it open, check that you may ${action} it, then try again.`
    : `Check that the path is what it should be and that you may ${action} it, then try again.`;
  return { code: `cannot-${action}`, where: path, message: `cannot ${action} it: ${cause}`, remedy };
}

export function statOf(path: string): Deno.FileInfo | undefined {
  return isKnownAbsent(path) ? undefined : unlessAbsent(path, Deno.statSync);
}

export function lstatOf(path: string): Deno.FileInfo | undefined {
  return isKnownAbsent(path) ? undefined : unlessAbsent(path, Deno.lstatSync);
}

/** For a guess, such as an address that may be a path: here alone, an error only means "no". */
export function seemsFolder(path: string): boolean {
  return attempt(() => statOf(path)?.isDirectory) === true;
}

/** Where a link points, as it is written. */
export function linkText(path: string): string | undefined {
  const text = unlessAbsent(path, Deno.readLinkSync);
  // Windows gives a junction's target in its long form.
  return text?.[0] === "\\" ? text.replace(/^\\\\\?\\(?=\w:)/, "") : text;
}

/** A folder's entries, sorted by name. */
export function listFolder(path: string): Deno.DirEntry[] | undefined {
  return listUnsorted(path)?.map(plainEntry).sort((a, b) => a.name < b.name ? -1 : 1);
}

export function listUnsorted(path: string): Deno.DirEntry[] | undefined {
  return isKnownAbsent(path) ? undefined : unlessAbsent(path, () => [...Deno.readDirSync(path)]);
}

/** Deno's own entries are hash tables, which are slow to read. */
function plainEntry({ name, isFile, isDirectory, isSymlink }: Deno.DirEntry): Deno.DirEntry {
  return { name, isFile, isDirectory, isSymlink };
}

/** Most files fit in here, which saves asking for their size. */
const smallFile = new Uint8Array(64 * 1024);

export function readBytes(path: string): Uint8Array | undefined {
  return unlessAbsent(path, () => {
    using file = Deno.openSync(path);
    for (let size = 0; size < smallFile.length;) {
      const read = file.readSync(smallFile.subarray(size));
      if (read === null) return smallFile.slice(0, size);
      size += read;
    }
    if (file.statSync().size <= LIMITS.configBytes) return Deno.readFileSync(path);
    const message = `it is over the limit of ${LIMITS.configBytes / 2 ** 20} MB`;
    throw new Failure({ code: "too-large", where: path, message, remedy: "Make it smaller." });
  });
}

/** The text of a file, with its byte order mark if it has one. */
export function readText(path: string): string | undefined {
  const info = statOf(path);
  if (!info) return undefined;
  const refusal = (code: string, message: string, remedy: string) =>
    new Failure({ code, where: path, message, remedy });
  if (!info.isFile) {
    throw refusal("not-a-file", "it is not a file", "Remove the link that leads here, or else move it away.");
  }
  const bytes = info.size <= LIMITS.configBytes ? unlessAbsent(path, Deno.readFileSync) : readBytes(path);
  try {
    return bytes && decoder.decode(bytes);
  } catch {
    throw refusal("not-utf8", "its encoding is not UTF-8", "Save it as UTF-8.");
  }
}

/** Resolves every link in a path whose last parts may not exist yet. */
export function realPath(path: string): string {
  const real = moment?.real.get(path) ?? existingRealPath(path) ??
    (dirname(path) === path ? path : join(realPath(dirname(path)), basename(path)));
  moment?.real.set(path, real);
  return real;
}

function existingRealPath(path: string): string | undefined {
  try {
    return isKnownAbsent(path) ? undefined : Deno.realPathSync(path);
  } catch {
    return undefined;
  }
}

/** `join` for a clean folder path and a plain name, which hot loops can afford. */
export function child(folder: string, name: string): string {
  return folder + SEPARATOR + name;
}

export function isInside(folder: string, path: string): boolean {
  return path === folder || (path[folder.length] === SEPARATOR && path.startsWith(folder));
}

/** The path itself if something is there, or else its nearest parent that is. */
export function nearestExisting(path: string): string {
  return dirname(path) === path || lstatOf(path) ? path : nearestExisting(dirname(path));
}

/** Refuses a path that leads through a link to nowhere: its target may be on a drive that is not mounted. */
export function refuseDangling(path: string): void {
  const where = nearestExisting(path);
  if (statOf(where)) return;
  const message = `it links to ${linkText(where)}, which does not exist`;
  throw new Failure({ code: "dangling-link", where, message, remedy: "Mend or remove the link." });
}

/** Refuses to replace a read-only file, or anything in a read-only folder, judging by modes alone. */
export function refuseReadOnly(path: string): void {
  const user = Deno.uid();
  const existing = nearestExisting(path);
  for (const where of statOf(existing)?.isFile ? [existing, dirname(existing)] : [existing]) {
    const { mode, uid } = statOf(where) ?? {};
    const writeBits = user === null || uid === user ? 0o200 : 0o022;
    if (user === 0 || typeof mode !== "number" || mode & writeBits) continue;
    // Windows marks folders read-only for other reasons than protection.
    if (user === null && where !== path) continue;
    const remedy = "Make it writable, or name another place under setup.destinations.";
    throw new Failure({ code: "read-only", where, message: "it is read-only", remedy });
  }
}

/** Whether the drive that holds `path` takes `a` and `A` for one name. It is found out without writing. */
export function foldsCase(path: string): boolean {
  const folder = nearestExisting(path);
  const names = new Set(listFolder(folder)?.map(({ name }) => name));
  for (const name of names) {
    // Drives agree only on ASCII letters.
    const other = name.replace(/[a-z]/i, (letter) => letter < "a" ? letter.toLowerCase() : letter.toUpperCase());
    if (other !== name) return !names.has(other) && lstatOf(join(folder, other)) !== undefined;
  }
  return dirname(folder) !== folder && foldsCase(dirname(folder));
}

/** Blocks this thread, for the short waits inside a transaction. */
export function pause(milliseconds: number): void {
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, milliseconds);
}
