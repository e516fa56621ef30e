// Real folders in every account, kept alike file by file. The first account's folder is the library.

import { join } from "@std/path";
import { joinLines, maskedLines } from "../../formats/prose.ts";
import { printAt } from "../../host/tree.ts";
import { ABSENT } from "../../model/plan.ts";
import { toPortable } from "../../store/workspace.ts";
import { type Context, isSelected, type Library, type Place, type Request } from "../board.ts";
import { looksLikeReset } from "../gather.ts";
import { reconcile } from "../reconcile.ts";
import {
  layoutOf,
  type MemoryChoice,
  type MemoryFile,
  type MemoryFolder,
  putFile,
  setFileAside,
  textFile,
  textOf,
  warnOfLongIndex,
} from "./folders.ts";

export function planCopiedProject(context: Context, project: string, all: MemoryFolder[], choice?: MemoryChoice): void {
  const [first] = all;
  // What the first folder agreed to under another order of the accounts would be stale if that order came back.
  const firstKey = toPortable(context.workspace, first.path);
  for (const name of Object.keys(context.ledger.slots(firstKey))) context.ledger.set([firstKey, name], undefined);
  const folders = [...new Map(all.map((folder) => [folder.path, folder])).values()];
  const isDangling = (folder: MemoryFolder): boolean => folder.isLink && !folder.real;
  const linksToMember = (folder: MemoryFolder): boolean =>
    folder.isLink &&
    (folders.some(({ path }) => path === folder.real) || (folder !== first && folder.real === first.real));
  const linked = folders.filter((folder) => linksToMember(folder) && !isDangling(folder));
  for (const folder of linked) makeReal(context, project, folder, first);
  if (linked.length > 0 || isDangling(first)) return;

  const places = folders.filter((folder) => folder.path !== first.path && !isDangling(folder))
    .map((folder) => memoryPlace(context, project, folder));
  const library = memoryLibrary(context, project, first, places);
  reconcile({ library, places }, context, choice && new Map([[choice.name, requestFor(choice, places)]]));
}

/** Leaving link mode: the link becomes a copy, which then counts as agreed. */
function makeReal(context: Context, project: string, folder: MemoryFolder, first: MemoryFolder): void {
  const { plan, ledger, workspace, profile } = context;
  const { path, account: { name: target, adapter } } = folder;
  if (!isSelected(context, target)) return;
  const content = { copyOf: folder.real!, links: "follow", keepsTimes: true } as const;
  plan.steps.push({ op: "put", path, before: printAt(path), after: folder.tree().print, content });
  plan.changes.push({
    target,
    kind: "memory",
    name: project,
    status: "update",
    path,
    reason: "the link becomes a copy",
  });
  if (folder === first) return;
  const key = toPortable(workspace, path);
  ledger.addFacts(key, { kind: "memory", agent: adapter.id });
  for (const [name, { print }] of folder.files()) {
    const shared = toPortable(workspace, first.path);
    ledger.set([key, `${project}/${name}`], { base: print, by: [`${profile.name}/${target}`], shared });
  }
}

function requestFor({ name, keep }: MemoryChoice, places: Place<MemoryFile>[]): Request<MemoryFile> {
  if (typeof keep !== "string") return { value: keep, force: true };
  const place = places.find(({ targets, names }) => targets[0].name === keep && names.has(name));
  return place
    ? { value: place.read(name) as MemoryFile, agreed: new Map([[place, []]]), force: true }
    : { force: true };
}

function memoryLibrary(
  context: Context,
  project: string,
  first: MemoryFolder,
  places: Place<MemoryFile>[],
): Library<MemoryFile> {
  const items = new Map([...first.files()].map(([name, value]) => [`${project}/${name}`, { value, shared: true }]));
  const agreed = new Set(places.flatMap(({ key }) => Object.keys(context.ledger.slots(key))));
  const left = [...agreed].filter((name) => items.has(name)).length;
  const wasReset = !first.real || looksLikeReset(agreed.size, left);
  const isIndex = (name: string): boolean => name === `${project}/${layoutOf(first.account).index}`;
  return {
    kind: "memory",
    items,
    shared: {
      key: toPortable(context.workspace, first.path),
      condition: wasReset ? "missing" : "readable",
      acceptsImports: true,
      refills: true,
    },
    print: (file) => file.print,
    forTarget: (_name, _target, value) => value,
    store: (name, value) => ({
      steps: putFile(first, name.slice(project.length + 1), value),
      item: value && { value, shared: true },
    }),
    setAside: (name, file, from) => [setFileAside(context, name, file, from)],
    joins: isIndex,
    settle(name, candidates) {
      if (!isIndex(name)) return undefined;
      const joined = candidates.map(({ value }) => textOf(value)).reduce(joinLines);
      warnOfLongIndex(context, first, joined);
      return { value: textFile(joined), losers: [] };
    },
  };
}

function memoryPlace({ workspace }: Context, project: string, folder: MemoryFolder): Place<MemoryFile> {
  const fileName = (name: string): string => name.slice(project.length + 1);
  const fileOf = (name: string): MemoryFile | undefined => folder.files().get(fileName(name));
  const shown = (file: MemoryFile | undefined): string[] => file ? maskedLines(textOf(file)) : [];
  return {
    key: toPortable(workspace, folder.path),
    targets: [folder.account],
    agent: folder.account.adapter.id,
    twoWay: true,
    importsAtOnce: true,
    names: new Set([...folder.files().keys()].map((name) => `${project}/${name}`)),
    isGone: !folder.real,
    pathOf: (name) => join(folder.path, fileName(name)),
    want: (_name, file) => file.print,
    observe: ({ name }) => fileOf(name)?.print ?? ABSENT,
    read: (name) => fileOf(name) ?? { unsupported: "it is gone" },
    write: (name, file) => putFile(folder, fileName(name), file),
    remove: (name) => putFile(folder, fileName(name), undefined),
    preview: (name, file) => ({ agent: shown(fileOf(name)), library: shown(file) }),
  };
}
