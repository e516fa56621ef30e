// Every change to the disk goes through here, as a synchronous call, so that each can be faulted in tests.

import { isAbsolute } from "@std/path";
import { dirname, join } from "../model/paths.ts";
import { Failure, messageOf } from "../model/problem.ts";
import { child, listFolder, lstatOf, mayBeHeldOpen, pause, statOf, systemProblem } from "./files.ts";

export const PRIVATE_FILE = 0o600;
export const PRIVATE_FOLDER = 0o700;

const encoder = new TextEncoder();
const isWindows = Deno.build.os === "windows";

/** The drive, or the user's rights, allow no links in this folder. */
export class NoLinks extends Failure {
  constructor(readonly folder: string) {
    const remedy = 'Set "links": "copy" in the profile.';
    super({ code: "no-links", where: folder, message: "a link cannot be made there", remedy });
  }
}

function writing<T>(path: string, action: () => T): T {
  try {
    return action();
  } catch (error) {
    throw error instanceof Failure ? error : new Failure(systemProblem("write", path, error));
  }
}

/** EPERM, ENOSYS or ENOTSUP, which is how drives without modes or links refuse them. */
function isUnsupported(error: unknown): boolean {
  return /\(os error (1|38|45|78|95|102)\)/.test(messageOf(error));
}

/** Runs a change to modes or owners, which some drives do not have. */
function ifSupported(action: () => void): void {
  try {
    if (!isWindows) action();
  } catch (error) {
    if (!isUnsupported(error)) throw error;
  }
}

export interface FileOptions {
  /** Without one, the umask decides. */
  mode?: number;
  owner?: { uid: number | null; gid: number | null };
  /** False for a copy that can be made again, and so need not wait for the disk. */
  durable?: boolean;
  modified?: Date | null;
}

/** Creates a file that must not exist yet. It is never more open than `mode`, not even for a moment. */
export function createFile(path: string, content: string | Uint8Array, options: FileOptions = {}): void {
  const { mode, owner, modified, durable = true } = options;
  const bytes = typeof content === "string" ? encoder.encode(content) : content;
  writing(path, () => {
    using file = Deno.openSync(path, { write: true, createNew: true, mode });
    if (owner && (owner.uid !== Deno.uid() || owner.gid !== Deno.gid())) {
      ifSupported(() => Deno.chownSync(path, owner.uid, owner.gid));
    }
    if (mode !== undefined && mode & 0o077) ifSupported(() => Deno.chmodSync(path, mode));
    for (let written = 0; written < bytes.length;) written += file.writeSync(bytes.subarray(written));
    try {
      if (modified) file.utimeSync(modified, modified);
    } catch (error) {
      if (!isUnsupported(error)) throw error;
    }
    if (durable) file.syncSync();
  });
}

/** The options that give a replacement the mode and owner of the file at `path`. */
export function sameAccessAs(path: string): FileOptions | undefined {
  const info = statOf(path);
  return info?.isFile ? { mode: (info.mode ?? 0o666) & 0o777, owner: { uid: info.uid, gid: info.gid } } : undefined;
}

/** Replaces a file in one step, through `temporary` in the same folder. */
export function replaceFile(
  path: string,
  temporary: string,
  content: string | Uint8Array,
  options?: FileOptions,
): void {
  remove(temporary);
  try {
    createFile(temporary, content, options ?? sameAccessAs(path));
    rename(temporary, path);
  } catch (error) {
    remove(temporary);
    throw error;
  }
  flushFolder(dirname(path));
}

export function createFolder(path: string, mode?: number): void {
  writing(path, () => {
    Deno.mkdirSync(path, { recursive: true, mode });
    // A umask takes away others' right to write.
    if (mode !== undefined && mode & 0o022) ifSupported(() => Deno.chmodSync(path, mode));
  });
}

/** Makes a folder that only its owner can read and that git ignores. */
export function ensurePrivateFolder(path: string): void {
  const ignore = join(path, ".gitignore");
  if (statOf(ignore)?.size) return;
  createFolder(dirname(path));
  createFolder(path, PRIVATE_FOLDER);
  writing(ignore, () => {
    // Not `createFile`: a second process may be doing the same, and no lock exists yet.
    using file = Deno.openSync(ignore, { write: true, create: true, mode: PRIVATE_FILE });
    file.writeSync(encoder.encode("*\n"));
  });
}

/**
 * Makes a link, or on Windows a junction if links need rights that the user lacks. A junction holds a full path, so
 * it cannot stand in for a relative link, which has to survive a move.
 */
export function createLink(path: string, target: string, isFolder = true): void {
  const types: Deno.SymlinkOptions["type"][] = [isFolder ? "dir" : "file"];
  if (isWindows && isFolder && isAbsolute(target)) types.push("junction");
  for (const type of types) {
    try {
      Deno.symlinkSync(target, path, { type });
      if (!isWindows || lstatOf(path)?.isSymlink) return;
    } catch (error) {
      const taken = error instanceof Deno.errors.AlreadyExists;
      if (taken || (!isWindows && !isUnsupported(error))) throw new Failure(systemProblem("write", path, error));
    }
    // A failed junction leaves an empty folder behind.
    removeIfEmpty(path);
  }
  throw new NoLinks(dirname(path));
}

const SCANNER_PATIENCE_MS = 3000;

/** Outwaits the virus scanners and indexers of Windows, which hold files open for a moment. */
export function patiently(action: () => void): void {
  const deadline = Date.now() + SCANNER_PATIENCE_MS;
  while (true) {
    try {
      return action();
    } catch (error) {
      if (!mayBeHeldOpen(error) || Date.now() > deadline) throw error;
      pause(25);
    }
  }
}

/** Renames over whatever file is there. */
export function rename(from: string, to: string): void {
  writing(to, () => patiently(() => Deno.renameSync(from, to)));
}

/** Removes a file, a folder or a link, but never what a link leads to. */
export function remove(path: string): void {
  const info = lstatOf(path);
  if (!info) return;
  writing(path, () => {
    try {
      patiently(() => Deno.removeSync(path, { recursive: info.isDirectory }));
    } catch (error) {
      if (!info.isDirectory || !(error instanceof Deno.errors.PermissionDenied)) throw error;
      makeWritable(path);
      Deno.removeSync(path, { recursive: true });
    }
  });
}

/** A read-only folder cannot be emptied, not even by its owner. */
function makeWritable(folder: string): void {
  ifSupported(() => Deno.chmodSync(folder, PRIVATE_FOLDER));
  for (const { name, isDirectory } of listFolder(folder) ?? []) if (isDirectory) makeWritable(child(folder, name));
}

export function removeIfEmpty(path: string): void {
  try {
    if (Deno.lstatSync(path).isDirectory) Deno.removeSync(path);
  } catch {
    // It is gone or in use, and either is fine.
  }
}

/** Makes the renames in a folder survive a power cut. */
export function flushFolder(path: string): void {
  if (isWindows) return;
  writing(path, () => {
    using folder = Deno.openSync(path);
    try {
      folder.syncSync();
    } catch (error) {
      // EINVAL is how network drives say that they cannot flush a folder.
      if (!isUnsupported(error) && !messageOf(error).includes("(os error 22)")) throw error;
    }
  });
}
