import type { Id } from "./messages.ts";

/**
 * Values by request id, for entries that come and go thousands of times a second. A `Map` would do the same, but V8
 * chains its outgrown tables, so that their dead entries survive young collections and the heap grows by 100 MB.
 */
export class IdTable<T> {
  size = 0;
  readonly #entries: Record<Id, T> = Object.create(null);

  get(id: Id): T | undefined {
    return this.#entries[keyOf(id)];
  }

  set(id: Id, value: T): void {
    if (this.get(id) === undefined) this.size++;
    this.#entries[keyOf(id)] = value;
  }

  /** Removes an entry, and gives its value if there was one. */
  take(id: Id): T | undefined {
    const value = this.get(id);
    if (value === undefined) return undefined;
    delete this.#entries[keyOf(id)];
    this.size--;
    return value;
  }

  numberedIds(): number[] {
    return Object.keys(this.#entries).map(Number).filter(Number.isFinite);
  }

  values(): T[] {
    return Object.values(this.#entries);
  }
}

/** The ids `1` and `"1"` are different ones. A peer may also name one that is neither a number nor a string. */
function keyOf(id: Id): Id {
  return typeof id === "number" ? id : `:${JSON.stringify(id)}`;
}
