// One view of what a source holds, be it a repository, a folder or agb itself.

import { join } from "@std/path";
import { linkText, listFolder, readBytes, statOf } from "../../host/files.ts";
import { type GitEntry, type GitOptions, Repository } from "../../host/git.ts";
import { once } from "../../model/memo.ts";
import { Failure } from "../../model/problem.ts";
import { isExecutable } from "../../plan/skills/skill.ts";
import { isRef, type SkillSource } from "../../sources/skill_source.ts";
import type { Scratch } from "./scratch.ts";

export type EntryKind = "file" | "executable" | "link" | "submodule";

export interface Contents {
  /** With its ref and subfolder settled. */
  source: SkillSource;
  commit?: string;
  /** By path from the top of the source, written with `/`. */
  entries: Map<string, EntryKind>;
  /** The bytes of files, and the targets of links. */
  read(paths: string[]): Promise<Uint8Array[]> | Uint8Array[];
}

export interface Downloader extends GitOptions {
  scratch: Scratch;
}

const GIT_MODES: Record<string, EntryKind> = { 100755: "executable", 120000: "link", 160000: "submodule" };
const encoder = new TextEncoder();

/** Opens a source at `commit`, or else as its ref stands now. */
export async function openContents(downloader: Downloader, source: SkillSource, commit?: string): Promise<Contents> {
  if (source.kind === "git") return openRepository(downloader, source, commit);
  if (source.kind === "folder") return openFolder(source);
  const { SETUP_SKILL } = await import("../../sources/setup_skill.ts");
  const read = (paths: string[]): Uint8Array[] => paths.map(() => encoder.encode(SETUP_SKILL));
  return { source, entries: new Map([["SKILL.md", "file"]]), read };
}

async function openRepository(downloader: Downloader, given: SkillSource, pinned?: string): Promise<Contents> {
  const { label, privateUrl, refAndPath } = given;
  const repository = new Repository(downloader.scratch.newPath(), { label, url: privateUrl ?? label }, downloader);
  const source = refAndPath ? await splitRefAndPath(repository, given, refAndPath) : given;
  const ref = pinned ?? source.ref ?? "HEAD";
  const commit = isRef(ref) ? await repository.fetch(ref) : undefined;
  if (!commit) {
    const [message, remedy] = pinned
      ? [`it no longer has the pinned commit ${pinned}`, "To take what it has now: agb skill update NAME"]
      : [source.ref ? `it has no branch, tag or commit "${ref}"` : "it has no default branch", "Name one with --ref."];
    throw new Failure({ code: "no-ref", where: label, message, remedy });
  }
  const listed = new Map((await repository.list(commit)).map((entry) => [entry.path, entry]));
  return {
    source,
    commit,
    entries: new Map([...listed].map(([path, { mode }]) => [path, GIT_MODES[mode] ?? "file"])),
    read: readerOf(repository, listed),
  };
}

const READ_WHOLE_BYTES = 16 * 2 ** 20;

/** Starting git for each skill takes longer than reading all of a small repository once. */
function readerOf(repository: Repository, listed: Map<string, GitEntry>): Contents["read"] {
  const files = [...listed.values()].filter(({ mode }) => GIT_MODES[mode] !== "submodule");
  const isSmall = files.reduce((sum, { size }) => sum + size, 0) <= READ_WHOLE_BYTES;
  if (!isSmall) return (paths) => repository.read(paths.map((path) => listed.get(path)!.id));
  const readAll = once(async () => {
    const contents = await repository.read(files.map(({ id }) => id));
    return new Map(files.map(({ path }, index) => [path, contents[index]]));
  });
  return async (paths) => {
    const all = await readAll();
    return paths.map((path) => all.get(path)!);
  };
}

async function splitRefAndPath(repository: Repository, source: SkillSource, joined: string): Promise<SkillSource> {
  const names = joined.includes("/") ? await repository.refNames() : [];
  const ref = names.filter((name) => `${joined}/`.startsWith(`${name}/`)).sort().at(-1) ?? joined.split("/")[0];
  const path = [joined.slice(ref.length + 1), source.path].filter(Boolean).join("/") || undefined;
  return { ...source, ref, path, refAndPath: undefined };
}

function openFolder(source: SkillSource): Contents {
  const at = (path: string): string => join(source.label, path);
  if (!statOf(at(source.path ?? ""))?.isDirectory) {
    const remedy = "Check the path. To forget a skill that came from there: agb skill remove NAME";
    throw new Failure({ code: "bad-source", where: at(source.path ?? ""), message: "there is no such folder", remedy });
  }
  const entries = new Map<string, EntryKind>();
  function visit(prefix: string, isInSkill: boolean): void {
    const listing = listFolder(at(prefix)) ?? [];
    isInSkill ||= listing.some(({ name }) => name === "SKILL.md");
    for (const { name, isDirectory, isFile, isSymlink } of listing) {
      const path = prefix + name;
      if (name === ".git" || (name === "node_modules" && !isInSkill)) continue;
      if (isDirectory) visit(`${path}/`, isInSkill);
      else if (isSymlink) entries.set(path, "link");
      else if (isFile) entries.set(path, isExecutable(at(path)) ? "executable" : "file");
    }
  }
  visit(source.path ? `${source.path}/` : "", false);
  const readOne = (path: string): Uint8Array =>
    (entries.get(path) === "link" ? encoder.encode(linkText(at(path))) : readBytes(at(path))) ?? new Uint8Array();
  return { source, entries, read: (paths) => paths.map(readOne) };
}
