import type { Id } from "./messages.ts";

const REMOVALS_PER_MAP = 64;

/**
 * Values by request id, for entries that come and go thousands of times a second.
 *
 * V8 links each outgrown table of a `Map` to its successor. Once one is old, all later ones survive young collections
 * with the calls that they held, and the heap grows by 100 MB. Moving to a new `Map` now and then cuts that chain.
 */
export class IdTable<T> {
  #entries = new Map<Id, T>();
  #removals = 0;

  get size(): number {
    return this.#entries.size;
  }

  get(id: Id): T | undefined {
    return this.#entries.get(id);
  }

  set(id: Id, value: T): void {
    this.#entries.set(id, value);
  }

  /** Removes an entry, and gives its value if there was one. */
  take(id: Id): T | undefined {
    const value = this.#entries.get(id);
    if (this.#entries.delete(id) && ++this.#removals > REMOVALS_PER_MAP + this.size) {
      this.#entries = new Map(this.#entries);
      this.#removals = 0;
    }
    return value;
  }

  ids(): Id[] {
    return [...this.#entries.keys()];
  }

  values(): T[] {
    return [...this.#entries.values()];
  }
}
