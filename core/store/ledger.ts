import { isObject, type Json, sameValue } from "../model/json.ts";
import type { Kind, Print, ValueChange } from "../model/plan.ts";
import { Failure } from "../model/problem.ts";
import { readStored } from "./stored_json.ts";
import type { Workspace } from "./workspace.ts";

/** What agb remembers about one item in one place. */
export type SlotRecord = {
  /** What agb and the agent last agreed on. With it, the slot is ours. */
  base?: Print;
  /** Who asked for it, each as `profile/target`. */
  by?: string[];
  /** The shared folder that it came from. It goes when it leaves that folder. */
  shared?: string;
  /** That folder's whole source went missing, so its absence there proves nothing. */
  lapsed?: true;
  /** Where the link that agb made points. */
  link?: string;
  /** A fingerprint of the entry as it is spelled, where a setting can change what that spelling means. */
  spelling?: Print;
  /** The name in a switch, which is the agent's own for the skill. In a server's slot, it marks a mask of agb's. */
  label?: string;
  /** What agb last overwrote or removed here. A running agent may write that back. */
  replaced?: Print;
  /** The entry works as it is, and stays until these variables are set. */
  awaits?: string[];
  /** It was there before the first sync, and stays the agent's own until it is imported. */
  theirs?: true;
};

/** What agb remembers about a config file or a folder as a whole. */
export type PlaceFacts = {
  /** A `switch` hides skills. */
  kind?: Kind | "switch";
  agent?: string;
  /** A sync with the shared folder has taken stock of it. */
  seen?: true;
  noLinks?: true;
};

type PlaceRecord = { facts: PlaceFacts; slots: Record<string, SlotRecord> };

interface State {
  version: number;
  /** The last committed transaction. */
  last?: string;
  origins: Record<string, Record<string, PlaceRecord>>;
}

const VERSION = 1;
const REMEDY = "Restore it from a backup, or move it away: agb then owns nothing, and deletes nothing.";

/** The state file. Changes are made in memory and listed in `changes`; a transaction stores them. */
export class Ledger {
  readonly changes: ValueChange[] = [];
  readonly #state: State;
  readonly #places: Record<string, PlaceRecord>;

  constructor(workspace: Workspace) {
    this.#state = readStored<State>(workspace.state, VERSION, REMEDY) ?? { version: VERSION, origins: {} };
    const places = isObject(this.#state.origins) ? this.#state.origins[workspace.origin] ??= {} : undefined;
    if (!isObject(places) || !Object.values(places).every((place) => isObject(place?.facts) && isObject(place.slots))) {
      throw new Failure({ code: "damaged", where: workspace.state, message: "it is damaged", remedy: REMEDY });
    }
    // Items may have any name, "constructor" included.
    for (const { slots } of Object.values(places)) Object.setPrototypeOf(slots, null);
    this.#places = places;
  }

  get last(): string | undefined {
    return this.#state.last;
  }

  placeKeys(): string[] {
    return Object.keys(this.#places);
  }

  facts(place: string): Readonly<PlaceFacts> {
    return this.#places[place]?.facts ?? {};
  }

  slots(place: string): Readonly<Record<string, SlotRecord | undefined>> {
    return this.#places[place]?.slots ?? NO_SLOTS;
  }

  addFacts(place: string, facts: PlaceFacts): void {
    this.set([place], { ...this.facts(place), ...facts });
  }

  /** Sets the facts of `[place]` or the record of `[place, name]`. */
  set(path: string[], value: PlaceFacts | SlotRecord | undefined): void {
    const key = path[0];
    const name = path.at(1);
    const before = name === undefined ? this.#places[key]?.facts : this.#places[key]?.slots[name];
    if (sameValue(before, value)) return;
    const place = this.#places[key] ??= { facts: {}, slots: Object.create(null) };
    if (name === undefined) place.facts = (value ?? {}) as PlaceFacts;
    else if (value === undefined) delete place.slots[name];
    else place.slots[name] = value as SlotRecord;
    this.changes.push({ path, before: before as Json, after: value as Json });
  }

  /** Takes back all but the first `count` changes. */
  rollBack(count: number): void {
    for (const { path, before } of this.changes.slice(count).reverse()) {
      this.set(path, before as SlotRecord | undefined);
    }
    this.changes.length = count;
  }

  /** The text of the state file that commits `transaction`. */
  serialize(transaction: string): string {
    return `${JSON.stringify({ ...this.#state, version: VERSION, last: transaction })}\n`;
  }
}

const NO_SLOTS: Record<string, SlotRecord> = Object.freeze(Object.create(null));
