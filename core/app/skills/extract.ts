// Writing one skill of a source to a temporary folder. Its links become copies, so that it is the same on every
// system and nothing can be written or read through them.

import { join } from "@std/path";
import { child, listFolder } from "../../host/files.ts";
import { contentOf } from "../../host/tree.ts";
import { createFile, createFolder, remove, removeIfEmpty } from "../../host/write.ts";
import { LIMITS } from "../../model/limits.ts";
import { Failure } from "../../model/problem.ts";
import { isSkill, type Skill, skillAt } from "../../plan/skills/skill.ts";
import { contentHash } from "../../sources/skill_hash.ts";
import { isInnerPath } from "../../sources/skill_source.ts";
import type { Contents, Downloader } from "./contents.ts";
import { type Folder, follow, isLink, type Leaf, type Refusal, type Trail, treeOf } from "./folder_tree.ts";

export interface Download {
  skill: Skill;
  hash: string;
  commit?: string;
  warnings: string[];
}

const MOST_ENTRIES = 50_000;
const LFS_POINTER = /^version https:\/\/git-lfs\.github\.com\/spec\/v1\r?\n/;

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

  const bytes = await contents.read(wanted.map(([path]) => path));
  const leaves = wanted.map(([path, kind], index): Leaf => ({ path, kind, bytes: bytes[index] }));
  const skill = skillAt(downloader.scratch.newPath());
  writeTree(treeOf(leaves, top, refusal), skill.path, folder, refusal);
  dropLitter(skill.path);
  if (!isSkill(skill.tree())) {
    const remedy = "If the skill has moved, add it again. If it is gone: agb skill remove NAME";
    throw refusal(folder, "has no SKILL.md", remedy);
  }
  const warnings = [
    ...inside.filter(([, kind]) => kind === "submodule").map(([path]) => `the submodule ${path} is left out.`),
    ...leaves.filter(isLfsPointer).map(({ path }) =>
      `${path} is only a pointer to a file in Git LFS. To get the file, clone the repository and add that folder.`
    ),
  ].map((warning) => `${label}: ${warning}`);
  return { skill, hash: contentHash(skill.path, skill.tree()), commit, warnings };
}

/** The limits count what is written, since links can multiply a small tree. `folder` names the tree in an error. */
function writeTree(root: Folder, destination: string, folder: string, refusal: Refusal): void {
  const used = { entries: 0, bytes: 0 };
  function write(trail: Trail, to: string, open: Trail): void {
    const node = trail.at(-1)!;
    used.entries++;
    used.bytes += node instanceof Map ? 0 : node.bytes.length;
    if (used.entries > MOST_ENTRIES || used.bytes > LIMITS.configBytes) {
      throw refusal(folder, `is over the limit of ${MOST_ENTRIES} files or ${LIMITS.configBytes / 2 ** 20} MB`);
    }
    if (!(node instanceof Map)) {
      return createFile(to, node.bytes, { mode: node.kind === "executable" ? 0o755 : 0o644, durable: false });
    }
    createFolder(to);
    for (const [name, entry] of node) {
      const next = isLink(entry) ? follow(entry, trail, refusal) : [...trail, entry];
      if (isLink(entry) && [...open, node].includes(next.at(-1)!)) {
        throw refusal(entry.path, "is a link that leads in a circle");
      }
      write(next, join(to, name), [...open, node]);
    }
  }
  write([root], destination, []);
}

function isLfsPointer({ bytes }: Leaf): boolean {
  return LFS_POINTER.test(new TextDecoder().decode(bytes.subarray(0, 64)));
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
