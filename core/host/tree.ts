// Fingerprints of files and folders, by content alone.

import { hash } from "../formats/hash.ts";
import { ABSENT, type Print } from "../model/plan.ts";
import { Failure } from "../model/problem.ts";
import { child, isInside, linkText, listFolder, lstatOf, readBytes, realPath, statOf } from "./files.ts";

/** A file, or with `children` a folder. */
export interface Tree {
  print: Print;
  children?: Map<string, Tree>;
}

/** Inside a private copy of a folder, this file remembers the modes that the copy does not keep. */
export const MODES_FILE = ".agb-modes.json";

/** What tools leave behind in a folder. It is neither compared nor handed to agents, but backups keep it. */
const LITTER = /^(\.git|\.DS_Store|\._.*|Thumbs\.db|desktop\.ini|__pycache__|\.agb-.*)$/;

export function filePrint(content: string | Uint8Array): Print {
  return `file:${hash(content)}`;
}

export function linkPrint(target: string): Print {
  return `link:${target}`;
}

/** A folder's entries. One that could not be reached by its name would be missing from every copy. */
export function entriesIn(folder: string): Deno.DirEntry[] {
  const entries = listFolder(folder) ?? [];
  const garbled = entries.find(({ name }) => name.includes("\uFFFD") && !lstatOf(child(folder, name)));
  if (!garbled) return entries;
  const where = child(folder, garbled.name);
  throw new Failure({ code: "not-utf8", where, message: "its name is not UTF-8", remedy: "Rename it." });
}

/** The files and folders that make up a folder's content. Links count as what they lead to. */
export function contentOf(
  folder: string,
  ancestors: readonly string[],
): { name: string; isFolder: boolean; isSymlink: boolean }[] {
  const content = [];
  for (const entry of entriesIn(folder)) {
    if (LITTER.test(entry.name)) continue;
    const path = child(folder, entry.name);
    const info = entry.isSymlink ? statOf(path) : entry;
    const loops = entry.isSymlink && info?.isDirectory &&
      [...ancestors, folder].some((ancestor) => isInside(realPath(path), realPath(ancestor)));
    if (info?.isFile || (info?.isDirectory && !loops)) {
      content.push({ name: entry.name, isFolder: info.isDirectory, isSymlink: entry.isSymlink });
    }
  }
  return content;
}

export function readFolder(folder: string, ancestors: readonly string[] = []): Tree {
  const children = new Map<string, Tree>();
  let listing = "";
  for (const { name, isFolder } of contentOf(folder, ancestors)) {
    const path = child(folder, name);
    const tree = isFolder ? readFolder(path, [...ancestors, folder]) : { print: filePrint(readBytes(path) ?? "") };
    children.set(name, tree);
    listing += `${name.normalize()}\0${tree.print}\0`;
  }
  return { print: `folder:${hash(listing)}`, children };
}

/** What is at a path now. A link at the path itself is not followed. */
export function printAt(path: string): Print {
  const info = lstatOf(path);
  if (!info) return ABSENT;
  if (info.isSymlink) return linkPrint(linkText(path) ?? "");
  return info.isDirectory ? readFolder(path).print : info.isFile ? filePrint(readBytes(path) ?? "") : "special";
}

/** Every file of a tree by its path, written with `/`. */
export function filesOf(tree: Tree, prefix = "", files = new Map<string, Print>()): Map<string, Print> {
  for (const [name, node] of tree.children ?? []) {
    if (node.children) filesOf(node, `${prefix}${name}/`, files);
    else files.set(prefix + name, node.print);
  }
  return files;
}
