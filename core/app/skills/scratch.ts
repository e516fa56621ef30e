// A private temporary folder for downloads. Its lock tells a folder in use from one that a kill left behind.

import { dirname, join } from "@std/path";
import { listFolder, lstatOf, realPath, systemProblem } from "../../host/files.ts";
import { lockFile } from "../../host/locks.ts";
import { createFolder, remove } from "../../host/write.ts";
import { attempt, Failure } from "../../model/problem.ts";
import type { Workspace } from "../../store/workspace.ts";

const PREFIX = ".agb-download-";
const LONGEST_START_MS = 60_000;

export interface Scratch extends Disposable {
  /** A path where nothing is yet. */
  newPath(): string;
}

export async function openScratch({ kit, dir, environment }: Workspace): Promise<Scratch> {
  // A kit writes nothing outside itself.
  const folder = makeFolder(kit ? dir : environment.vars.TMPDIR || undefined);
  const lock = await lockFile(join(folder, "lock"));
  const scratch = {
    newPath: () => join(folder, "work", String(++count)),
    [Symbol.dispose](): void {
      attempt(() => sweepBeside(folder));
      lock.close();
      attempt(() => remove(folder));
    },
  };
  let count = 0;
  const failure = attempt(() => createFolder(join(folder, "work")));
  if (failure) {
    scratch[Symbol.dispose]();
    throw failure;
  }
  return scratch;
}

/** Its path has no link in it, or the shared folder would get a link to a download instead of a copy. */
function makeFolder(parent: string | undefined): string {
  try {
    return realPath(Deno.makeTempDirSync({ dir: parent, prefix: PREFIX }));
  } catch (error) {
    throw new Failure(systemProblem("write", parent ?? "the temporary folder", error));
  }
}

function sweepBeside(own: string): void {
  for (const { name, isDirectory } of listFolder(dirname(own)) ?? []) {
    const folder = join(dirname(own), name);
    if (!isDirectory || !name.startsWith(PREFIX) || folder === own) continue;
    attempt(() => lstatOf(folder)?.uid === lstatOf(own)?.uid && isAbandoned(folder) && remove(folder));
  }
}

function isAbandoned(folder: string): boolean {
  // Until `work` is there, its owner may be about to take the lock.
  if (!lstatOf(join(folder, "work"))) return Date.now() - Number(lstatOf(folder)?.mtime) > LONGEST_START_MS;
  try {
    using lock = Deno.openSync(join(folder, "lock"));
    return lock.tryLockSync(true);
  } catch (error) {
    return error instanceof Deno.errors.NotFound;
  }
}
