import { Failure } from "../model/problem.ts";
import { lstatOf, pause, readText, systemProblem } from "./files.ts";
import { createFile, patiently, PRIVATE_FILE, remove, removeIfEmpty } from "./write.ts";

/** Waits for the operating system's lock on a file. Closing the file releases it, and so does a kill. */
export async function lockFile(path: string): Promise<Deno.FsFile> {
  try {
    const file = Deno.openSync(
      path,
      lstatOf(path) ? { read: true } : { write: true, create: true, mode: PRIVATE_FILE },
    );
    if (!file.tryLockSync(true)) await file.lock(true);
    return file;
  } catch (error) {
    throw new Failure(systemProblem("write", path, error));
  }
}

const STALE_MS = 10_000;
const PATIENCE_MS = 15_000;

/**
 * Takes an agent's lock on its config: a folder that exists while someone writes, and is abandoned once it is ten
 * seconds old. `receipt` notes which folder was ours, so that recovery after a kill need not wait that long.
 */
export function takeAgentLock(path: string, receipt: string): void {
  const deadline = Date.now() + PATIENCE_MS;
  while (!tryCreate(path)) {
    const touched = lstatOf(path)?.mtime?.getTime();
    if (touched !== undefined && Math.abs(Date.now() - touched) > STALE_MS) removeIfEmpty(path);
    if (Date.now() > deadline) {
      const remedy = "Try again once the agent has finished writing.";
      throw new Failure({ code: "locked", where: path, message: "the agent holds its lock on the config", remedy });
    }
    pause(5);
  }
  try {
    createFile(receipt, identityOf(path), { mode: PRIVATE_FILE, durable: false });
  } catch (error) {
    removeIfEmpty(path);
    throw error;
  }
}

/** Releases the lock if it is still the one that `receipt` describes. */
export function releaseAgentLock(path: string, receipt: string): void {
  if (readText(receipt) === identityOf(path)) remove(path);
  remove(receipt);
}

function tryCreate(path: string): boolean {
  try {
    // Windows denies access to a folder while the agent is deleting it.
    patiently(() => Deno.mkdirSync(path));
    return true;
  } catch (error) {
    if (error instanceof Deno.errors.AlreadyExists) return false;
    throw new Failure(systemProblem("write", path, error));
  }
}

function identityOf(path: string): string {
  const info = lstatOf(path);
  return `${info?.ino} ${info?.mtime?.getTime()}`;
}
