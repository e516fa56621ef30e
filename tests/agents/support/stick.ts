// An exFAT image that can be mounted at one path after another. It needs root.

import { mustRun } from "../../rigs/support/rigs.ts";

export async function formatStick(image: string): Promise<void> {
  await mustRun(["truncate", "--size", "512M", image]);
  await mustRun(["mkfs.exfat", image]);
}

/** Declare it with `await using`. The mount point goes with the mount, as a desktop's does. */
export async function plugIn(image: string, dir: string): Promise<AsyncDisposable> {
  await using undo = new AsyncDisposableStack();
  Deno.mkdirSync(dir);
  undo.defer(() => Deno.removeSync(dir));
  const loop = (await mustRun(["losetup", "--find", "--show", image])).trim();
  undo.defer(async () => void await mustRun(["losetup", "--detach", loop]));
  await mustRun(["mount.exfat-fuse", loop, dir]);
  undo.defer(async () => void await mustRun(["umount", dir]));
  return undo.move();
}
