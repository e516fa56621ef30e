// Writing one skill of a source to a temporary folder. Its links become copies, so that it is the same on every
// system and nothing can be written or read through them.

import { join } from "@std/path";
import { child, listFolder } from "../../host/files.ts";
import { contentOf } from "../../host/tree.ts";
import { createFile, createFolder, remove, removeIfEmpty } from "../../host/write.ts";
import { LIMITS } from "../../model/limits.ts";
import { Failure } from "../../model/problem.ts";
import { isSkill, type Skill, skillAt } from "../../plan/skills/skill.ts";
import { contentHash } from "../../sources/skill_lock.ts";
import { isInnerPath } from "../../sources/skill_source.ts";
import type { Contents, Downloader, EntryKind } from "./contents.ts";

export interface Download {
  skill: Skill;
  hash: string;
  commit?: string;
  warnings: string[];
}

const MOST_ENTRIES = 50_000;
const MOST_HOPS = 40;

type Leaf = { path: string; kind: EntryKind; bytes: Uint8Array };
type Folder = Map<string, Folder | Leaf>;

export async function extractSkill(downloader: Downloader, contents: Contents, folder = ""): Promise<Download> {
  const { source: { label }, commit } = contents;
  const top = folder && `${folder}/`;
  const refusal = (path: string, why: string, remedy = "Ask the skill's author to correct that."): Failure =>
    new Failure({ code: "bad-skill", where: label, message: `${JSON.stringify(path || ".")} ${why}`, remedy });
  const inside = [...contents.entries].filter(([path]) => path.startsWith(top));
  const wanted = inside.filter(([, kind]) => kind !== "submodule");
  const isUnsafe = (path: string): boolean =>
    !isInnerPath(path) || path.split("/").length > LIMITS.nesting ||
    (downloader.environment.os === "windows" && path.includes(":"));
  const unsafe = wanted.find(([path]) => isUnsafe(path));
  if (unsafe) throw refusal(unsafe[0], "is not a safe path for a file of a skill");

  const root: Folder = new Map();
  for (const [index, bytes] of (await contents.read(wanted.map(([path]) => path))).entries()) {
    const [path, kind] = wanted[index];
    const parts = path.slice(top.length).split("/");
    const name = parts.pop()!;
    let parent: Folder | Leaf = root;
    for (const part of parts) if (parent instanceof Map) parent = parent.getOrInsert(part, new Map());
    if (!(parent instanceof Map) || parent.has(name)) throw refusal(path, "clashes with another file's path");
    parent.set(name, { path, kind, bytes });
  }

  /** The folders from the top down to what a link leads to, and then that. */
  function follow(link: Leaf, start: Folder[], hops = { left: MOST_HOPS }): (Folder | Leaf)[] {
    const target = new TextDecoder().decode(link.bytes);
    const leaves = (): Failure => refusal(link.path, "is a link that leaves the skill");
    if (/^([\\/]|[A-Za-z]:)/.test(target)) throw leaves();
    if (hops.left-- === 0) throw refusal(link.path, "is a link that leads in a circle");
    let trail: (Folder | Leaf)[] = start;
    for (const part of target.split(/[\\/]/).filter((part) => part !== "" && part !== ".")) {
      const here = trail.at(-1);
      const next = here instanceof Map ? here.get(part) : undefined;
      if (part === "..") trail = trail.slice(0, -1);
      else if (!next) throw refusal(link.path, "is a link that leads nowhere");
      else trail = isLink(next) ? follow(next, trail as Folder[], hops) : [...trail, next];
      if (trail.length === 0) throw leaves();
    }
    return trail;
  }

  const used = { entries: 0, bytes: 0 };
  function write(trail: (Folder | Leaf)[], to: string, open: (Folder | Leaf)[]): void {
    const node = trail.at(-1)!;
    if (
      ++used.entries > MOST_ENTRIES || (used.bytes += node instanceof Map ? 0 : node.bytes.length) > LIMITS.configBytes
    ) {
      throw refusal(folder, `is over the limit of ${MOST_ENTRIES} files or ${LIMITS.configBytes / 2 ** 20} MB`);
    }
    if (!(node instanceof Map)) {
      return createFile(to, node.bytes, { mode: node.kind === "executable" ? 0o755 : 0o644, durable: false });
    }
    createFolder(to);
    for (const [name, entry] of node) {
      const next = isLink(entry) ? follow(entry, trail as Folder[]) : [...trail, entry];
      if (isLink(entry) && [...open, node].includes(next.at(-1)!)) {
        throw refusal(entry.path, "is a link that leads in a circle");
      }
      write(next, join(to, name), [...open, node]);
    }
  }

  const skill = skillAt(downloader.scratch.newPath());
  write([root], skill.path, []);
  dropLitter(skill.path);
  if (!isSkill(skill.tree())) {
    throw refusal(
      folder,
      "has no SKILL.md",
      "If the skill has moved, add it again. If it is gone: agb skill remove NAME",
    );
  }
  const warnings = inside.filter(([, kind]) => kind === "submodule")
    .map(([path]) => `${label}: the submodule ${path} is left out.`);
  return { skill, hash: contentHash(skill.path, skill.tree()), commit, warnings };
}

function isLink(node: Folder | Leaf): node is Leaf & { kind: "link" } {
  return !(node instanceof Map) && node.kind === "link";
}

/** What the hash does not cover must not be installed. */
function dropLitter(folder: string): void {
  const content = new Map(contentOf(folder, []).map(({ name, isFolder }) => [name, isFolder]));
  for (const { name } of listFolder(folder) ?? []) {
    if (!content.has(name)) remove(child(folder, name));
    else if (content.get(name)) dropLitter(child(folder, name));
  }
  removeIfEmpty(folder);
}
