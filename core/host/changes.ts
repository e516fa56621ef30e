import { dirname, SEPARATOR } from "@std/path";
import { attempt, Failure, messageOf } from "../model/problem.ts";
import { child, isInside, listFolder, nearestExisting, seemsFolder, statOf } from "./files.ts";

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

function pathsIn(folder: string): string[] {
  const entries = attempt(() => listFolder(folder) ?? []);
  return entries instanceof Failure ? [] : entries.map(({ name }) => child(folder, name));
}

/** The folders to watch with all that is below them, and those to watch alone. */
function foldersFor(interests: Interest[]): { deep: string[]; flat: string[] } {
  const folders = interests.filter(({ path }) => seemsFolder(path));
  const parents = interests.map(({ path }) => nearestExisting(dirname(path)));
  const shallow = folders.flatMap(({ path, isShallow }) => isShallow ? [path, ...pathsIn(path)] : []);
  return {
    deep: folders.flatMap(({ path, isShallow }) => isShallow ? [] : path),
    flat: [...new Set([...parents, ...shallow])].filter(seemsFolder),
  };
}

function watchFolders(folders: string[], recursive: boolean): Deno.FsWatcher {
  try {
    return Deno.watchFs(folders, { recursive });
  } catch (error) {
    if (!/limit|too many/i.test(messageOf(error))) throw error;
    const remedy = "Close other programs that watch files, or on Linux raise the limits under fs.inotify.";
    throw new Failure({ code: "cannot-watch", message: "the system cannot watch any more folders", remedy });
  }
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
    const watchers = [watchFolders(deep, true), watchFolders(flat, false)];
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
