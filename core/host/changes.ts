import { dirname, SEPARATOR } from "@std/path";
import { attempt, Failure } from "../model/problem.ts";
import { child, isInside, listFolder, nearestExisting, statOf } from "./files.ts";

const QUIET_MS = 200;
/** A file that never stops changing must not hold back the sync for ever. */
const LONGEST_WAIT_MS = 2000;

/** A file, or a folder with all that is in it. `only` narrows a folder to the subfolders of that name. */
export interface Interest {
  path: string;
  only?: string;
  /** Only the folder and its direct subfolders are watched, so that a link in a skill cannot add a huge tree. */
  isShallow?: boolean;
}

function isFolder(path: string): boolean {
  return attempt(() => statOf(path)?.isDirectory) === true;
}

function pathsIn(folder: string): string[] {
  const entries = attempt(() => listFolder(folder) ?? []);
  return entries instanceof Failure ? [] : entries.map(({ name }) => child(folder, name));
}

/** The folders to watch with all that is below them, and those to watch alone. */
function foldersFor(interests: Interest[]): { deep: string[]; flat: string[] } {
  const folders = interests.filter(({ path }) => isFolder(path));
  const parents = interests.map(({ path }) => nearestExisting(dirname(path)));
  const shallow = folders.flatMap(({ path, isShallow }) => isShallow ? [path, ...pathsIn(path)] : []);
  return {
    deep: folders.flatMap(({ path, isShallow }) => isShallow ? [] : path),
    flat: [...new Set([...parents, ...shallow])].filter(isFolder),
  };
}

function concerns({ path, only }: Interest, changed: string): boolean {
  if (!isInside(path, changed)) return isInside(changed, path);
  const below = changed.slice(path.length);
  // Such names are agb's own temporary files.
  if (below.includes(`${SEPARATOR}.agb-`)) return false;
  return !only || [undefined, only].includes(below.split(SEPARATOR)[2]);
}

/** Tells when files of interest have changed and then been quiet for a moment. It costs nothing while idle. */
export class ChangeSignal {
  #watchers: Deno.FsWatcher[] = [];
  #watched = "";
  #firstChange = 0;
  #lastChange = 0;
  #wake = (): void => {};

  constructor(readonly signal?: AbortSignal) {
    signal?.addEventListener("abort", () => this.#wake());
  }

  /** True if this changed what is watched. A path that does not exist yet is awaited from its nearest parent. */
  watch(interests: Interest[]): boolean {
    const { deep, flat } = foldersFor(interests);
    const watched = JSON.stringify([interests, [...deep, ...flat].map((path) => [path, statOf(path)?.ino])]);
    if (watched === this.#watched || this.signal?.aborted) return false;
    const watchers = [Deno.watchFs(deep, { recursive: true }), Deno.watchFs(flat, { recursive: false })];
    this[Symbol.dispose]();
    [this.#watchers, this.#watched] = [watchers, watched];
    for (const watcher of watchers) this.#listen(watcher, interests);
    return true;
  }

  async #listen(watcher: Deno.FsWatcher, interests: Interest[]): Promise<void> {
    for await (const { kind, paths } of watcher) {
      if (kind === "access") continue;
      if (paths.some((path) => interests.some((interest) => concerns(interest, path)))) this.note();
    }
  }

  /** Counts this moment as a change. */
  note(): void {
    this.#lastChange = Date.now();
    this.#firstChange ||= this.#lastChange;
    this.#wake();
  }

  /** False once aborted. */
  async next(): Promise<boolean> {
    while (!this.signal?.aborted) {
      const wait = Math.min(this.#lastChange + QUIET_MS, this.#firstChange + LONGEST_WAIT_MS) - Date.now();
      if (this.#firstChange && wait <= 0) break;
      await new Promise<void>((resolve) => this.#firstChange ? setTimeout(resolve, wait) : this.#wake = resolve);
    }
    this.#firstChange = 0;
    return !this.signal?.aborted;
  }

  [Symbol.dispose](): void {
    for (const watcher of this.#watchers.splice(0)) watcher.close();
  }
}
