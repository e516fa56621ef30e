import { join } from "@std/path";
import { isInside, realPath, statOf } from "../host/files.ts";
import { createFile, PRIVATE_FILE, remove } from "../host/write.ts";
import { attempt, Failure } from "../model/problem.ts";
import type { Workspace } from "./workspace.ts";

/** Whether a file in `folder` can be kept from other users, found by trying on an empty one. Hold the store's lock. */
export function keepsFilesPrivate({ environment: { os, vars }, kit }: Workspace, folder: string): boolean {
  const probe = join(folder, "probe.new");
  function withProbe(mode: number, test: () => boolean): boolean {
    remove(probe);
    try {
      createFile(probe, "", { mode, durable: false });
      return test();
    } finally {
      remove(probe);
    }
  }

  if (os !== "windows") {
    // FAT shows one mode for every file, and that may happen to be a private one on this machine.
    return [PRIVATE_FILE, 0o640].every((mode) => withProbe(mode, () => (statOf(probe)!.mode! & 0o777) === mode));
  }
  // Windows has access lists instead of modes, and only those under the user's profile shut others out by default.
  const isInProfile = !kit && !!vars.USERPROFILE && isInside(realPath(vars.USERPROFILE), folder);
  // The file systems that have access lists are those that have named streams.
  const hasStreams = (): boolean => !(attempt(() => createFile(`${probe}:stream`, "")) instanceof Failure);
  return isInProfile && withProbe(PRIVATE_FILE, hasStreams);
}
