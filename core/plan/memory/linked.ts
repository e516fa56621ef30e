// One real folder for each project, in the first account, and a link to it in every other.

import { dirname, join } from "@std/path";
import { joinIndexes } from "../../formats/prose.ts";
import { refuseReadOnly } from "../../host/files.ts";
import { linkPrint, printAt } from "../../host/tree.ts";
import { ABSENT, type Status, type Step } from "../../model/plan.ts";
import { archiveStep, stamp } from "../../store/archive.ts";
import { type Context, isSelected } from "../board.ts";
import { linkTextFor } from "../skills/library.ts";
import { waysOut } from "../ways_out.ts";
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

export function planLinkedProject(context: Context, project: string, all: MemoryFolder[], choice?: MemoryChoice): void {
  const { plan, workspace } = context;
  const [first, ...rest] = all;
  const others = rest.filter(({ account }) => isSelected(context, account.name));
  const report = ({ account, path }: MemoryFolder, status: Status, reason?: string): void => {
    if (!isSelected(context, account.name)) return;
    plan.changes.push({ target: account.name, kind: "memory", name: project, status, path, ...reason && { reason } });
  };
  const isLinked = (folder: MemoryFolder): boolean => folder.real !== undefined && folder.real === first.real;
  const isInUse = (folder: MemoryFolder): boolean => !!folder.real && (folder.isLink || folder.files().size > 0);
  if (!rest.some(isLinked) && !all.some(isInUse)) return;

  const separate = others.filter((folder) => folder.real && !isLinked(folder));
  const merged = merge(context, project, first, separate, choice);
  if (merged.clashes.length > 0) {
    for (const { folder, name } of merged.clashes) {
      const [target, path] = [folder.account.name, join(folder.path, name)];
      const reason = `it differs between the accounts\n${waysOut(context, "memory", `${project}/${name}`, target)}`;
      plan.changes.push({ target, kind: "memory", name: `${project}/${name}`, status: "conflict", path, reason });
    }
    // A choice for one file is carried out even while others still differ.
    plan.steps.push(...merged.chosen);
    return;
  }
  if (!first.real && merged.files.size === 0) return;

  // After the accounts are reordered, the first holds a link to another's folder, and takes that folder over.
  const formerStore = first.isLink && merged.files.size === 0
    ? others.find((folder) => !folder.isLink && isLinked(folder))
    : undefined;
  if (formerStore) {
    const content = { copyOf: formerStore.path, links: "reaim", keepsTimes: true } as const;
    plan.steps.push({ op: "put", path: first.path, before: printAt(first.path), after: first.tree().print, content });
  } else if (first.isLink && !first.real) {
    return report(first, "conflict", "it links to a folder that does not exist\nMend or remove the link.");
  }
  plan.steps.push(...merged.losers, ...[...merged.files].flatMap(([name, file]) => putFile(first, name, file)));
  report(first, formerStore || merged.files.size > 0 ? "update" : "unchanged");

  const store = formerStore || !first.real ? first.path : first.real;
  const visited = new Set([first.path]);
  for (const folder of others) {
    if (visited.has(folder.path)) report(folder, "shared");
    else if (isLinked(folder) && !formerStore) report(folder, "unchanged");
    else {
      const link = linkTextFor(workspace, context.profile, dirname(folder.path), store);
      refuseReadOnly(dirname(folder.path));
      const before = printAt(folder.path);
      const hasOwn = separate.includes(folder) && folder.files().size > 0;
      if (hasOwn) plan.steps.push(keepForGood(context, project, folder));
      plan.steps.push({ op: "put", path: folder.path, before, after: linkPrint(link), content: { link } });
      const reason = hasOwn ? `merged into ${first.account.name}'s memory` : undefined;
      report(folder, before === ABSENT ? "add" : "update", reason);
    }
    visited.add(folder.path);
  }
}

function keepForGood({ workspace }: Context, project: string, folder: MemoryFolder): Step {
  const path = join(workspace.backups, "memory", project, `${stamp()}-${folder.account.name}`);
  return archiveStep(path, { copyOf: folder.real!, links: "reaim" }, folder.tree().print);
}

interface Merged {
  /** The files of the store that change. */
  files: Map<string, MemoryFile>;
  clashes: { folder: MemoryFolder; name: string }[];
  losers: Step[];
  /** What gives every folder the chosen version, for when they cannot be merged yet. */
  chosen: Step[];
}

function merge(
  context: Context,
  project: string,
  store: MemoryFolder,
  others: MemoryFolder[],
  choice?: MemoryChoice,
): Merged {
  const merged: Merged = { files: new Map(), clashes: [], losers: [], chosen: [] };
  const chosenName = choice?.name.slice(project.length + 1);
  if (choice && chosenName) {
    const { keep } = choice;
    const folders = [store, ...others];
    const winner = typeof keep !== "string"
      ? keep
      : (folders.find(({ account }) => account.name === keep) ?? store).files().get(chosenName) ??
        others.flatMap((folder) => folder.files().get(chosenName) ?? [])[0];
    if (winner && winner.print !== store.files().get(chosenName)?.print) merged.files.set(chosenName, winner);
    for (const folder of folders) {
      const file = folder.files().get(chosenName);
      if (!file || file.print === winner.print) continue;
      merged.losers.push(setFileAside(context, choice.name, file, folder.account.name));
      merged.chosen.push(merged.losers.at(-1)!, ...putFile(folder, chosenName, winner));
    }
  }

  const { index } = layoutOf(store.account);
  for (const folder of others) {
    for (const [name, file] of folder.files()) {
      const known = merged.files.get(name) ?? store.files().get(name);
      if (name === chosenName || known?.print === file.print) continue;
      if (!known) merged.files.set(name, file);
      else if (name !== index) merged.clashes.push({ folder, name });
      else {
        const joined = joinIndexes(textOf(known), textOf(file));
        if (joined !== textOf(known)) merged.files.set(name, textFile(joined));
        warnOfLongIndex(context, store, joined);
      }
    }
  }
  return merged;
}
