import { join } from "@std/path";
import { linesOf } from "../../formats/prose.ts";
import { child, listFolder, lstatOf, readText, realPath, refuseReadOnly, statOf } from "../../host/files.ts";
import { filePrint, filesOf, readFolder, type Tree } from "../../host/tree.ts";
import type { MemoryLayout } from "../../model/adapter.ts";
import { once } from "../../model/memo.ts";
import { ABSENT, type Content, type Print, type Step } from "../../model/plan.ts";
import { Failure } from "../../model/problem.ts";
import type { Target } from "../../model/target.ts";
import { archiveStep, setAsidePath } from "../../store/archive.ts";
import { type Context, warn } from "../board.ts";

/** One account's memory for one project. */
export interface MemoryFolder {
  account: Target;
  /** With every link resolved but the last. */
  path: string;
  isLink: boolean;
  /** Where its files really are. Missing when there is no folder, or only a dangling link. */
  real?: string;
  tree(): Tree;
  files(): Map<string, MemoryFile>;
}

/** A file on disk, or a joined index that is not written yet. */
export type MemoryFile = { print: Print } & ({ path: string } | { text: string });

/** Settles a file that differs between accounts: by the version of one account, or by a given one. */
export interface MemoryChoice {
  /** `PROJECT/FILE`. */
  name: string;
  keep: string | MemoryFile;
}

export function layoutOf(account: Target): MemoryLayout {
  return account.layout.memory!;
}

/** Every project that any of the accounts knows, with each account's folder for it. */
export function memoryFolders(accounts: Target[]): Map<string, MemoryFolder[]> {
  const listings = accounts.map((account) => {
    const dir = realPath(layoutOf(account).projectsDir);
    const entries = (listFolder(dir) ?? []).filter(({ name, isFile }) => !isFile && !name.startsWith("."));
    return { account, dir, entries: new Map(entries.map((entry) => [entry.name, entry])) };
  });
  const projects = new Set(listings.flatMap(({ entries }) => [...entries.keys()]));
  return new Map([...projects].map((project) => [
    project,
    listings.map(({ account, dir, entries }) => {
      const parent = entries.get(project)?.isSymlink ? realPath(child(dir, project)) : child(dir, project);
      return openFolder(account, child(parent, layoutOf(account).folder), entries.has(project));
    }),
  ]));
}

export function openFolder(account: Target, path: string, mayExist: boolean): MemoryFolder {
  const info = mayExist ? lstatOf(path) : undefined;
  const real = info?.isDirectory ? path : info?.isSymlink && statOf(path)?.isDirectory ? realPath(path) : undefined;
  const tree = once(() => readFolder(path));
  const files = once(() => {
    const found = real ? [...filesOf(tree())] : [];
    return new Map<string, MemoryFile>(found.map(([name, print]) => [name, { print, path: join(real!, name) }]));
  });
  return { account, path, isLink: info?.isSymlink === true, real, tree, files };
}

export function textOf(file: MemoryFile): string {
  return "text" in file ? file.text : readText(file.path) ?? "";
}

export function textFile(text: string): MemoryFile {
  return { print: filePrint(text), text };
}

/** Claude tells the model how old a memory is, so a copy must not look new. */
function contentOf(file: MemoryFile): Content {
  return "text" in file ? { text: file.text } : { copyOf: file.path, links: "follow", keepsTimes: true };
}

/** The step that gives a folder this version of a file, or takes the file away. */
export function putFile(folder: MemoryFolder, name: string, file: MemoryFile | undefined): Step[] {
  const before = folder.files().get(name)?.print ?? ABSENT;
  const after = file?.print ?? ABSENT;
  if (before === after) return [];
  const path = realPath(join(folder.real ?? folder.path, name));
  if (statOf(path)?.isDirectory) {
    const message = "it is a folder here, and a file in another account";
    throw new Failure({ code: "not-a-file", where: path, message, remedy: "Rename one of them." });
  }
  refuseReadOnly(path);
  return [{ op: "put", path, before, after, content: file && contentOf(file) }];
}

export function setFileAside({ workspace }: Context, name: string, file: MemoryFile, from: string): Step {
  return archiveStep(setAsidePath(workspace, "memory", name, from), contentOf(file), file.print);
}

export function warnOfLongIndex(context: Context, { account, path }: MemoryFolder, joined: string): void {
  const { index, indexLines } = layoutOf(account);
  const excess = linesOf(joined).length - indexLines;
  if (excess <= 0) return;
  const fact = `${account.adapter.name} loads only ${indexLines} lines of ${join(path, index)}`;
  warn(context, `${fact}. Joined, it has ${excess} more, which will not load until you shorten it.`);
}
