// A skill's files as a tree in memory. Links are followed here, so that nothing is read or written through one.

import type { EntryKind } from "./contents.ts";

/** `path` is from the top of the source. A link's bytes are its target. */
export type Leaf = { path: string; kind: EntryKind; bytes: Uint8Array };
export type Folder = Map<string, Folder | Leaf>;

/** The folders from the top of the skill down to something, and then that. */
export type Trail = (Folder | Leaf)[];

/** Makes the error for a path that cannot be taken. */
export type Refusal = (path: string, why: string) => Error;

const MOST_HOPS = 40;

/** `top` is the start that all the paths have in common. */
export function treeOf(leaves: Leaf[], top: string, refusal: Refusal): Folder {
  const root: Folder = new Map();
  for (const leaf of leaves) {
    const parts = leaf.path.slice(top.length).split("/");
    const name = parts.pop()!;
    let parent: Folder | Leaf = root;
    for (const part of parts) if (parent instanceof Map) parent = parent.getOrInsert(part, new Map());
    if (!(parent instanceof Map) || parent.has(name)) throw refusal(leaf.path, "clashes with another file's path");
    parent.set(name, leaf);
  }
  return root;
}

export function isLink(node: Folder | Leaf): node is Leaf & { kind: "link" } {
  return !(node instanceof Map) && node.kind === "link";
}

/** The trail to what a link leads to. `start` is the trail to the folder that holds it. */
export function follow(link: Leaf, start: Trail, refusal: Refusal, hops = { left: MOST_HOPS }): Trail {
  const target = new TextDecoder().decode(link.bytes);
  const leaves = (): Error => refusal(link.path, "is a link that leaves the skill");
  if (/^([\\/]|[A-Za-z]:)/.test(target)) throw leaves();
  if (hops.left-- === 0) throw refusal(link.path, "is a link that leads in a circle");
  let trail = start;
  for (const part of target.split(/[\\/]/).filter((part) => part !== "" && part !== ".")) {
    const here = trail.at(-1);
    const next = here instanceof Map ? here.get(part) : undefined;
    if (part === "..") trail = trail.slice(0, -1);
    else if (!next) throw refusal(link.path, "is a link that leads nowhere");
    else trail = isLink(next) ? follow(next, trail, refusal, hops) : [...trail, next];
    if (trail.length === 0) throw leaves();
  }
  return trail;
}
