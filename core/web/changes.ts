import { join } from "@std/path";
import { interestsOf } from "../app/watch.ts";
import { ChangeSignal, type Interest } from "../host/changes.ts";
import { delay, within } from "../host/timing.ts";
import type { Profile } from "../sources/profile.ts";
import type { Workspace } from "../store/workspace.ts";

/** A request that waits for news is answered by then, so that nothing between gives up on it. */
const LONGEST_WAIT_MS = 25_000;
const UNWATCHED_WAIT_MS = 3000;

/** Counts the changes to the files that the page has shown. */
export class Changes {
  #count = 0;
  #news = Promise.withResolvers<void>();
  #isWatching = true;
  readonly #signal: ChangeSignal;
  readonly #own: Interest[];
  /** By profile or project. */
  readonly #shown = new Map<string, Interest[]>();

  constructor({ manifest, state, dir, conflicts }: Workspace, stop: AbortSignal) {
    this.#signal = new ChangeSignal(stop);
    this.#own = [manifest, state, conflicts, join(dir, "trusted-projects.json")].map((path) => ({ path }));
    this.#watch();
    this.#listen();
  }

  follow(profile: Profile): void {
    this.#shown.set(profile.name, interestsOf(profile));
    this.#watch();
  }

  /** The count, as soon as it is not `seen`. */
  async after(seen: number | undefined): Promise<number> {
    if (seen !== this.#count) return this.#count;
    if (this.#isWatching) await within(LONGEST_WAIT_MS, this.#news.promise);
    else await delay(UNWATCHED_WAIT_MS).then(() => this.#count++);
    return this.#count;
  }

  #watch(): void {
    try {
      this.#signal.watch([this.#own, ...this.#shown.values()].flat());
      this.#isWatching = true;
    } catch {
      // The system has run out of watches, so the page has to keep asking.
      this.#isWatching = false;
    }
  }

  async #listen(): Promise<void> {
    while (await this.#signal.next()) {
      // The change may have made a folder that could not be watched before.
      this.#watch();
      this.#count++;
      this.#news.resolve();
      this.#news = Promise.withResolvers();
    }
    this.#signal[Symbol.dispose]();
    this.#news.resolve();
  }
}
