// The shared AGENTS.md, and each agent's own file of instructions.

import { hash } from "../formats/hash.ts";
import { maskedLines, normalize, styledLike } from "../formats/prose.ts";
import { lstatOf, readText, realPath, refuseDangling, refuseReadOnly, statOf } from "../host/files.ts";
import { filePrint } from "../host/tree.ts";
import { ABSENT, type Print, type Step } from "../model/plan.ts";
import { attempt, Failure } from "../model/problem.ts";
import type { Profile } from "../sources/profile.ts";
import { archiveStep, EARLIER, setAsidePath } from "../store/archive.ts";
import { toPortable, type Workspace } from "../store/workspace.ts";
import { type Board, type Context, type Item, type Library, type Place, SOURCE_ITSELF, warn } from "./board.ts";
import { credentialInText } from "./credentials_in_files.ts";
import { formerSites, sharedSource, type Site, sitesOf } from "./places.ts";
import { noSharedFolder } from "./servers/library.ts";

export const INSTRUCTIONS = "AGENTS.md";

export interface Prose {
  text: string;
  /** When it was last changed. It only chooses between versions that differ. */
  time: number;
}

interface ProseFile {
  /** Missing when the file is missing or blank. */
  prose?: Prose;
  /** The step that gives it another text, or removes it. */
  replace(text: string | undefined): Step;
}

function openProse(path: string): ProseFile {
  const old = readText(path);
  if (old === undefined) refuseDangling(path);
  return {
    prose: old?.trim() ? { text: old, time: statOf(path)?.mtime?.getTime() ?? 0 } : undefined,
    replace(next) {
      refuseReadOnly(path);
      const before = old === undefined ? ABSENT : filePrint(old);
      if (next === undefined) return { op: "put", path, before, after: ABSENT };
      const text = styledLike(old, next);
      return { op: "put", path, before, after: filePrint(text), content: { text } };
    },
  };
}

function prosePrint({ text }: Prose): Print {
  return hash(normalize(text));
}

function sharedInstructionsPath({ sources }: Profile): string | undefined {
  return sources?.instructions && realPath(sources.instructions);
}

function instructionsLibrary(workspace: Workspace, profile: Profile, onLoser?: (path: string) => void): Library<Prose> {
  const path = sharedInstructionsPath(profile);
  const opened = path ? attempt(() => openProse(path)) : undefined;
  const file = opened instanceof Failure ? undefined : opened;
  const items = new Map<string, Item<Prose>>(file?.prose && [[INSTRUCTIONS, { value: file.prose, shared: true }]]);
  const source = sharedSource(workspace, profile, opened instanceof Failure ? opened : file?.prose !== undefined);
  return {
    kind: "instructions",
    items,
    isPermanent: true,
    shared: source && path ? { ...source, refills: true } : undefined,
    print: prosePrint,
    credentialIn: ({ text }, known) => credentialInText(text, known?.text),
    forTarget: (_name, _target, value) => value,

    store(_name, value) {
      if (!file) throw opened instanceof Failure ? opened : noSharedFolder(profile);
      const isSame = value && file.prose && prosePrint(value) === prosePrint(file.prose);
      return { steps: isSame ? [] : [file.replace(value?.text)], item: value && { value, shared: true } };
    },

    setAside(name, { text }, from) {
      const saved = setAsidePath(workspace, "instructions", name, from);
      if (from !== EARLIER) onLoser?.(saved);
      return [archiveStep(saved, { text }, filePrint(text))];
    },

    settle(_name, candidates) {
      const [{ value }, ...others] = candidates.toSorted((a, b) => b.value.time - a.value.time);
      return { value, losers: others.filter((other) => prosePrint(other.value) !== prosePrint(value)) };
    },
  };
}

function instructionsPlace({ profile }: Context, { key, targets, model, path }: Site & { path: string }): Place<Prose> {
  const isSource = path === sharedInstructionsPath(profile);
  const opened = attempt(() => openProse(path));
  const file = opened as ProseFile;
  const shown = (prose: Prose | undefined): string[] => maskedLines(prose?.text ?? "");
  return {
    key,
    targets,
    agent: model.adapter.id,
    twoWay: true,
    problem: opened instanceof Failure ? opened.problems[0] : undefined,
    names: new Set(file.prose ? [INSTRUCTIONS] : []),
    isGone: !file.prose,
    pathOf: () => path,
    want: (_name, prose) => prosePrint(prose),
    observe: () => isSource ? SOURCE_ITSELF : file.prose ? prosePrint(file.prose) : ABSENT,
    read: () => file.prose ?? { unsupported: "it is empty" },
    write: (_name, { text }) => [file.replace(text)],
    // Removing the file behind a link would leave the link dangling.
    remove: () => [file.replace(lstatOf(model.layout.instructions ?? path)?.isSymlink ? "" : undefined)],
    preview: (_name, prose) => ({ agent: shown(file.prose), library: shown(prose) }),
  };
}

/** Without `looksEverywhere`, only the files that agb already owns are read. */
export function instructionsBoard(context: Context, looksEverywhere = true): Board<Prose> {
  const { workspace, profile } = context;
  const sites = sitesOf(context, ({ layout }) => {
    const path = looksEverywhere && layout.instructions && realPath(layout.instructions);
    return path ? [{ key: toPortable(workspace, path), path }] : [];
  });
  const onLoser = (path: string): void => warn(context, `Another version of the instructions is kept as ${path}`);
  return {
    library: instructionsLibrary(workspace, profile, onLoser),
    places: [...sites, ...formerSites(context, "instructions", sites)].map((site) => instructionsPlace(context, site)),
    libraryOf: (other) => instructionsLibrary(workspace, other),
  };
}
