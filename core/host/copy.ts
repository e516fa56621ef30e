import { isAbsolute } from "@std/path";
import { dirname, resolve } from "../model/paths.ts";
import type { LinkHandling } from "../model/plan.ts";
import { Stale } from "../model/problem.ts";
import { child, isInside, linkText, readBytes, readText, statOf } from "./files.ts";
import { contentOf, entriesIn, MODES_FILE } from "./tree.ts";
import {
  createFile,
  createFolder,
  createLink,
  type FileOptions,
  NoLinks,
  PRIVATE_FILE,
  PRIVATE_FOLDER,
} from "./write.ts";

export interface CopyOptions extends FileOptions {
  links: LinkHandling;
  /** Only the owner may read the copy. A copy of that copy gets the original modes back. */
  private?: boolean;
  /** Each file keeps the time of its last change. */
  keepsTimes?: boolean;
}

/** Copies a file or folder to a path where nothing is yet. */
export function copy(from: string, to: string, options: CopyOptions): void {
  const timeOf = (path: string): Date | null | undefined => options.keepsTimes ? statOf(path)?.mtime : undefined;
  if (!statOf(from)?.isDirectory) {
    const mode = options.private ? PRIVATE_FILE : options.mode ?? modeOf(from);
    return createFile(to, bytesOf(from), { ...options, mode, modified: timeOf(from) });
  }
  const savedModes = new Map<string, number>(JSON.parse(readText(child(from, MODES_FILE)) ?? "[]"));
  const modes = new Map<string, number>();

  function modeFor(source: string, privateMode: number): number {
    const key = source.slice(from.length).replaceAll("\\", "/");
    modes.set(key, savedModes.get(key) ?? modeOf(source));
    return options.private ? privateMode : modes.get(key)!;
  }

  function copyFolder(source: string, target: string, ancestors: string[]): void {
    // A read-only folder could be neither filled nor replaced later.
    createFolder(target, modeFor(source, PRIVATE_FOLDER) | PRIVATE_FOLDER);
    for (const { name, isFolder, isLink } of entriesOf(source, ancestors)) {
      const [path, copyPath] = [child(source, name), child(target, name)];
      if (isLink) copyLink(path, copyPath);
      else if (isFolder) copyFolder(path, copyPath, [...ancestors, source]);
      else {
        const mode = !options.private && options.mode || modeFor(path, PRIVATE_FILE);
        createFile(copyPath, bytesOf(path), { durable: options.durable, mode, modified: timeOf(path) });
      }
    }
  }

  function entriesOf(folder: string, ancestors: string[]): { name: string; isFolder: boolean; isLink?: boolean }[] {
    if (options.links === "follow") return contentOf(folder, ancestors);
    return entriesIn(folder)
      .filter(({ name, isFile, isDirectory, isSymlink }) => name !== MODES_FILE && (isFile || isDirectory || isSymlink))
      .map(({ name, isDirectory, isSymlink }) => ({ name, isFolder: isDirectory, isLink: isSymlink }));
  }

  function copyLink(link: string, target: string): void {
    const aim = linkText(link) ?? "";
    const full = resolve(dirname(link), aim);
    const leadsOut = options.links === "reaim" && !isAbsolute(aim) && !isInside(from, full);
    try {
      createLink(target, leadsOut ? full : aim, statOf(link)?.isDirectory);
    } catch (error) {
      if (!(error instanceof NoLinks)) throw error;
      if (statOf(link)) copy(link, target, { ...options, links: "follow" });
    }
  }

  copyFolder(from, to, []);
  if (options.private) {
    createFile(child(to, MODES_FILE), JSON.stringify([...modes]), { durable: options.durable, mode: PRIVATE_FILE });
  }
}

export function modeOf(path: string): number {
  return (statOf(path)?.mode ?? 0o644) & 0o777;
}

function bytesOf(path: string): Uint8Array {
  const bytes = readBytes(path);
  if (!bytes) throw new Stale(path);
  return bytes;
}
