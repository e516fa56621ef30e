// The hash that pins a skill's content. Lockfiles hold it, so it may never change.

import { join } from "@std/path";
import { sha256 } from "../formats/sha256.ts";
import { readBytes } from "../host/files.ts";
import { filesOf, type Tree } from "../host/tree.ts";

/** The SHA-256 of a list of every file's SHA-256 and path. Modes are left out, since not every drive has them. */
export function contentHash(folder: string, tree: Tree): string {
  const lines = [...filesOf(tree).keys()].map((file) => ({
    // Sorted as bytes, which is not the order of JavaScript's strings.
    order: new TextEncoder().encode(file.normalize()).toHex(),
    text: `${sha256(readBytes(join(folder, file)) ?? "")}  ${file.normalize()}\n`,
  }));
  return `sha256:${sha256(lines.sort((a, b) => a.order < b.order ? -1 : 1).map(({ text }) => text).join(""))}`;
}
