// An exFAT drive in an image file. Mounting it takes root, `mkfs.exfat` and exfat-fuse.

import { ensureDirSync } from "@std/fs";
import { join } from "@std/path";
import { outputOf } from "../machine.ts";

const SIZE = "1G";

export interface Drive extends Disposable {
  path: string;
}

/** Throws when it cannot be mounted. */
export function mountExfat(folder: string): Drive {
  const [image, path] = [join(folder, "exfat.img"), join(folder, "exfat")];
  using cleanup = new DisposableStack();
  ensureDirSync(path);
  outputOf(["truncate", "--size", SIZE, image]);
  outputOf(["mkfs.exfat", image]);
  const device = outputOf(["losetup", "--find", "--show", image]);
  cleanup.defer(() => void outputOf(["losetup", "--detach", device]));
  outputOf(["mount.exfat-fuse", device, path]);
  cleanup.defer(() => void outputOf(["umount", path]));
  const mounted = cleanup.move();
  return { path, [Symbol.dispose]: () => mounted.dispose() };
}
