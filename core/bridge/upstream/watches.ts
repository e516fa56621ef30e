import { DONE, type Outcome } from "../protocol/messages.ts";
import type { Link } from "./link.ts";

/** The resources of one server that clients watch. The server is subscribed to once for all of them. */
export class Watches {
  readonly #watchers = new Map<string, number>();

  get isEmpty(): boolean {
    return this.#watchers.size === 0;
  }

  async add(uri: string, link: Link): Promise<Outcome> {
    const watchers = this.#watchers.get(uri) ?? 0;
    this.#watchers.set(uri, watchers + 1);
    const { error } = watchers > 0 ? DONE : await link.subscribe(uri);
    if (!error) return DONE;
    this.#watchers.delete(uri);
    return { error };
  }

  remove(uri: string, link?: Link): void {
    const watchers = this.#watchers.get(uri) ?? 0;
    if (watchers > 1) this.#watchers.set(uri, watchers - 1);
    else if (this.#watchers.delete(uri)) link?.unsubscribe(uri);
  }

  /** A new connection knows of none. */
  renew(link: Link): void {
    for (const uri of this.#watchers.keys()) link.subscribe(uri);
  }
}
