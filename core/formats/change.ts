// What a list of edits means, apart from any text.

import { isObject, type Json, type JsonObject, sameValue, valueAt } from "../model/json.ts";
import { Failure } from "../model/problem.ts";

/** Sets the value at a key path, or deletes it with `undefined`. */
export interface Edit {
  path: readonly string[];
  value: Json | undefined;
  /** The words of the comment lines around a new TOML table. They are removed with it. */
  markers?: readonly [begin: string, end: string];
}

/** Whatever no edit reaches is the same object in `before` and `after`, so `===` skips it. */
export interface Change {
  before: JsonObject;
  after: JsonObject;
  /** The objects in `after` that an edit's path runs through. */
  parents: ReadonlySet<unknown>;
}

/** Applies the edits in order, leaving `before` as it is. */
export function applyEdits(before: JsonObject, edits: readonly Edit[], file: string): Change {
  const parents = new Set<unknown>();
  const writable = (object: JsonObject): JsonObject => {
    if (parents.has(object)) return object;
    const copy = Object.assign(Object.create(null), object); // With no prototype, "__proto__" is a plain key.
    parents.add(copy);
    return copy;
  };
  let after = before;
  for (const { path, value } of edits) {
    checkParents(after, path, file);
    if (sameValue(value, valueAt(after, path))) continue;
    let parent = after = writable(after);
    for (const key of path.slice(0, -1)) parent = parent[key] = writable((parent[key] ?? {}) as JsonObject);
    if (value === undefined) delete parent[path[path.length - 1]];
    else parent[path[path.length - 1]] = value;
  }
  return { before, after, parents };
}

/** An object's keys and values, without those that hold `undefined`. */
export function entriesOf(object: JsonObject): [string, Json][] {
  return Object.entries(object).filter(([, value]) => value !== undefined);
}

/** The keys and values that only `after` has. */
export function addedEntries(before: JsonObject, after: JsonObject): [string, Json][] {
  return entriesOf(after).filter(([key]) => !Object.hasOwn(before, key));
}

function checkParents(root: JsonObject, path: readonly string[], file: string): void {
  if (path.length === 0) throw new RangeError("An edit needs a key path");
  let parent: Json | undefined = root;
  for (let depth = 1; depth < path.length; depth++) {
    parent = valueAt(parent, [path[depth - 1]]);
    if (parent === undefined || isObject(parent)) continue;
    throw new Failure({
      code: "not-an-object",
      where: file,
      message: `"${path.slice(0, depth).join(".")}" must map names to values, but is something else`,
      remedy: "Correct or remove that key, then try again.",
    });
  }
}
