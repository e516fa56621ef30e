import { basename, dirname, join } from "@std/path";
import { statOf } from "../files.ts";
import { lockFile } from "../locks.ts";
import { createFolder, remove, rename } from "../write.ts";
import { download, type Progress } from "./download.ts";
import { writeNpmLaunchers } from "./npm_launchers.ts";
import type { Release } from "./releases.ts";
import { unpack } from "./unpack.ts";
import { writeUvxLauncher } from "./uvx_launcher.ts";

/** Installs a release from `source` as `folder`, which appears by one rename. */
export async function install(release: Release, source: string, folder: string, onProgress: Progress): Promise<void> {
  createFolder(dirname(folder));
  using _lock = await lockFile(`${folder}.lock`);
  if (statOf(join(folder, release.executable))) return;

  const staging = `${folder}.partial`;
  // A kill may have left one behind.
  remove(staging);
  try {
    const unpacked = join(staging, "unpacked");
    createFolder(unpacked);
    const archive = join(staging, basename(release.archive));
    const address = (path: string): string => `${source.replace(/\/+$/, "")}/${path}`;
    const checksums = join(staging, "checksums");
    await download(address(release.checksums), checksums);
    const expected = listedChecksum(Deno.readTextFileSync(checksums), basename(archive));
    if (await download(address(release.archive), archive, onProgress) !== expected) {
      throw new Error(`${basename(archive)} does not match its published checksum`);
    }
    await unpack(archive, unpacked, release.wrapper);
    if (release.executable === "bin/npx") writeNpmLaunchers(unpacked);
    if (!statOf(join(unpacked, release.executable))) throw new Error(`${basename(archive)} has no ${release.command}`);
    if (release.executable === "uvx") writeUvxLauncher(unpacked);
    // What is there has lost its command.
    remove(folder);
    rename(unpacked, folder);
  } finally {
    remove(staging);
  }
}

/** Reads the format of `sha256sum`, in which a star may come before the name. */
function listedChecksum(list: string, name: string): string {
  const checksum = list.match(new RegExp(`^([0-9a-f]{64}) [ *]${RegExp.escape(name)}$`, "m"))?.[1];
  if (!checksum) throw new Error(`no checksum is published for ${name}`);
  return checksum;
}
