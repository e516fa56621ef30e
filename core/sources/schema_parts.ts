// Building blocks for schemas whose messages name the cause and never quote a value.

import { closestString } from "@std/text";
import * as v from "valibot";
import { isObject } from "../model/json.ts";
import { once } from "../model/memo.ts";

export const string = v.string("must be a string");
export const filled = v.pipe(string, v.nonEmpty("must not be empty"));
export const boolean = v.boolean("must be true or false");
export const variableName = v.pipe(string, v.regex(/^[A-Za-z_]\w*$/, "must be the name of a variable, such as TOKEN"));

export function list<T extends v.GenericSchema>(item: T): v.ArraySchema<T, string> {
  return v.array(item, "must be a list");
}

/** What editors show for a key. It is kept beside the schemas, because a pipe would slow every check. */
export const DESCRIPTIONS = new WeakMap<object, string>();

export function optional<T extends v.GenericSchema>(schema: T, description: string): v.OptionalSchema<T, undefined> {
  const key = v.optional(schema);
  DESCRIPTIONS.set(key, description);
  return key;
}

/** One of some words, in any letter case. */
export function oneOf<const T extends string>(...words: T[]): v.GenericSchema<unknown, T> {
  const exact = once(() => v.picklist(words, `must be ${words.map((word) => `"${word}"`).join(" or ")}`));
  return v.lazy((input) =>
    typeof input === "string" && !words.includes(input as T) ? v.pipe(string, v.toLowerCase(), exact()) : exact()
  );
}

export function stringOr<T>(other: v.GenericSchema<unknown, T>): v.GenericSchema<unknown, string | T> {
  // Chosen by the input, because a union's error does not say which key is wrong.
  return v.lazy((input) => input === undefined ? v.union([string, other]) : isObject(input) ? other : string);
}

/** `define` runs when a file first holds such an object, since most files hold few of the kinds. */
export function object<const T extends v.ObjectEntries>(
  define: () => T,
): v.GenericSchema<unknown, v.InferOutput<v.StrictObjectSchema<T, undefined>>> {
  return objectsOnly(() => {
    const entries = define();
    return v.strictObject(entries, ({ expected, input }) => {
      if (expected !== "never") return "is missing";
      const known = Object.keys(entries);
      const nearest = closestString(String(input).slice(0, 100), known);
      return `is not a known key; the nearest is "${nearest}"\nKnown here: ${known.join(", ")}`;
    });
  });
}

export function dictionary<T extends v.GenericSchema>(
  key: v.GenericSchema<string>,
  value: T,
): v.GenericSchema<unknown, Record<string, v.InferOutput<T>>> {
  return objectsOnly(() => v.record(key, value));
}

const RESERVED_KEYS = ["__proto__", "constructor", "prototype"];

/** Valibot takes a list for an object and silently skips these keys, and both would misread a file. */
function objectsOnly<I, T>(build: () => v.GenericSchema<I, T>): v.GenericSchema<unknown, T> {
  let schema: v.GenericSchema<I, T> | undefined;
  return v.lazy((input) => {
    if (input !== undefined && !isObject(input)) return v.never("must be an object: { … }");
    for (const key in input) if (RESERVED_KEYS.includes(key)) return v.never(`cannot hold the name "${key}"`);
    return (schema ??= build()) as v.GenericSchema<unknown, T>;
  });
}
