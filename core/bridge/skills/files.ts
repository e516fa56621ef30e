// The only way to a skill's files. Nothing outside the skill's folder is listed or read.

import { isAbsolute, join } from "@std/path";
import { child, isInside, readBytes, realPath, statOf } from "../../host/files.ts";
import { contentOf } from "../../host/tree.ts";
import { Failure } from "../../model/problem.ts";

export const ENTRY_FILE = "SKILL.md";
export const MEGABYTE = 2 ** 20;

export type SourceName = "project" | "managed" | "global";

export interface SkillFolder {
  name: string;
  source: SourceName;
  /** The folder that it was found in, or its own if a profile names it. */
  sourcePath: string;
  folder: string;
}

const decoder = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true });

/** Undefined for a binary file. */
export function asText(bytes: Uint8Array): string | undefined {
  try {
    return bytes.includes(0) ? undefined : decoder.decode(bytes);
  } catch {
    return undefined;
  }
}

function refusal(skill: SkillFolder, path: string, code: string, message: string, remedy?: string): Failure {
  return new Failure({ code, where: child(skill.folder, path), message, remedy });
}

/** The real place of a file or folder in a skill. */
export function locate(skill: SkillFolder, path: string): string {
  if (isAbsolute(path) || /^\w:|^\\|\0/.test(path) || path.split(/[\\/]/).includes("..")) {
    const message = `the path must be relative to the folder of skill "${skill.name}", and without ".."`;
    throw new Failure({ code: "outside-skill", message });
  }
  const real = realPath(join(skill.folder, path));
  // Dotfile managers link single files. A project is someone else's work, and could point at any private file.
  if (isInside(realPath(skill.folder), real) || (path === ENTRY_FILE && skill.source !== "project")) return real;
  throw refusal(skill, path, "outside-skill", "it links to a place outside the skill");
}

export function readSkillBytes(skill: SkillFolder, path: string, limit: number): Uint8Array {
  const real = locate(skill, path);
  const info = statOf(real);
  if (info && !info.isFile) throw refusal(skill, path, "not-a-file", "it is not a file");
  if (info && info.size > limit) {
    throw refusal(skill, path, "too-large", `its ${info.size} bytes are over the limit of ${limit / MEGABYTE} MB`);
  }
  const bytes = info && readBytes(real);
  if (!bytes) throw refusal(skill, path, "not-found", "there is no such file");
  return bytes;
}

export function readSkillText(skill: SkillFolder, path: string, limit: number): { content: string; bytes: number } {
  const bytes = readSkillBytes(skill, path, limit);
  const content = asText(bytes);
  if (content !== undefined) return { content, bytes: bytes.length };
  throw refusal(skill, path, "binary", `it is a binary file of ${bytes.length} bytes, not UTF-8 text`);
}

/** What a folder of a skill holds, by paths from the skill's top. `path` is empty for the top. */
export function entriesOf(skill: SkillFolder, path: string): { path: string; real: string; isFolder: boolean }[] {
  return entriesAt(realPath(skill.folder), path, locate(skill, path));
}

/** `top` and `folder` have no links in them, so only an entry that is one needs resolving. */
function entriesAt(top: string, path: string, folder: string): ReturnType<typeof entriesOf> {
  return contentOf(folder, []).flatMap(({ name, isFolder, isSymlink }) => {
    const real = isSymlink ? realPath(child(folder, name)) : child(folder, name);
    const entry = { path: path ? `${path}/${name}` : name, real, isFolder };
    return entry.path === ENTRY_FILE || isInside(top, entry.real) ? [entry] : [];
  });
}

/** The first `limit` files beside SKILL.md, those nearest the top first. */
export function relatedFiles(skill: SkillFolder, limit: number): { paths: string[]; isComplete: boolean } {
  const paths: string[] = [];
  const top = realPath(skill.folder);
  const folders = [{ path: "", trail: [] as string[] }];
  for (const { path: folder, trail } of folders) {
    for (const { path, real, isFolder } of entriesAt(top, folder, trail.at(-1) ?? top)) {
      if (path === ENTRY_FILE || trail.includes(real)) continue;
      // Links between folders can multiply them without adding a file.
      if (paths.length === limit || folders.length > 10 * limit) return { paths, isComplete: false };
      if (isFolder) folders.push({ path, trail: [...trail, real] });
      else paths.push(path);
    }
  }
  return { paths, isComplete: true };
}
