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

function entriesOf(folder: string): string[] {
  const entries = attempt(() => listFolder(folder) ?? []);
  return entries instanceof Failure ? [] : entries.map(({ name }) => child(folder, name));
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
    const isFolder = (path: string): boolean => attempt(() => statOf(path)?.isDirectory) === true;
    const folders = interests.filter(({ path }) => isFolder(path));
    const deep = folders.flatMap(({ path, isShallow }) => isShallow ? [] : path);
    const shallow = folders.flatMap(({ path, isShallow }) => isShallow ? [path, ...entriesOf(path)] : []);
    const flat = [...new Set([...interests.map(({ path }) => nearestExisting(dirname(path))), ...shallow])].filter(
      isFolder,
    );
    const watched = JSON.stringify([interests, [...deep, ...flat].map((path) => [path, statOf(path)?.ino])]);
    if (watched === this.#watched || this.signal?.aborted) return false;
    const watchers = [Deno.watchFs(deep, { recursive: true }), Deno.watchFs(flat, { recursive: false })];
    this[Symbol.dispose]();
    [this.#watchers, this.#watched] = [watchers, watched];
    for (const watcher of watchers) this.#listen(watcher, interests);
    return true;
  }

  async #listen(watcher: Deno.FsWatcher, interests: Interest[]): Promise<void> {
    const matters = (changed: string): boolean =>
      !changed.includes(`${SEPARATOR}.agb-`) && interests.some(({ path, only }) => {
        if (!isInside(path, changed)) return isInside(changed, path);
        return !only || [undefined, only].includes(changed.slice(path.length).split(SEPARATOR)[2]);
      });
    for await (const { kind, paths } of watcher) {
      if (kind !== "access" && paths.some(matters)) this.note();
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
