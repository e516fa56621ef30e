// Building blocks for schemas whose messages name the cause and never quote a value.

import { closestString } from "@std/text";
import * as v from "valibot";
import { isObject } from "../model/json.ts";

export const string = v.string("must be a string");
export const filled = v.pipe(string, v.nonEmpty("must not be empty"));
export const boolean = v.boolean("must be true or false");
export const variableName = v.pipe(string, v.regex(/^[A-Za-z_]\w*$/, "must be the name of a variable, such as TOKEN"));

export function list<T extends v.GenericSchema>(item: T): v.ArraySchema<T, string> {
  return v.array(item, "must be a list");
}

/** An optional key, with the description that editors show for it. */
export function optional<T extends v.GenericSchema>(
  schema: T,
  description: string,
): v.OptionalSchema<v.GenericSchema<unknown, v.InferOutput<T>>, undefined> {
  return v.optional(v.pipe(schema as v.GenericSchema<unknown, v.InferOutput<T>>, v.description(description)));
}

/** One of some words, in any letter case. */
export function oneOf<const T extends string>(...words: T[]): v.GenericSchema<unknown, T> {
  const exact = v.picklist(words, `must be ${words.map((word) => `"${word}"`).join(" or ")}`);
  const anyCase = v.pipe(string, v.toLowerCase(), exact);
  return v.lazy((input) => typeof input === "string" ? anyCase : exact);
}

export function stringOr<T>(other: v.GenericSchema<unknown, T>): v.GenericSchema<unknown, string | T> {
  // Chosen by the input, because a union's error does not say which key is wrong.
  return v.lazy((input) => input === undefined ? v.union([string, other]) : isObject(input) ? other : string);
}

export function object<const T extends v.ObjectEntries>(
  entries: T,
): v.GenericSchema<unknown, v.InferOutput<v.StrictObjectSchema<T, undefined>>> {
  const known = Object.keys(entries);
  return objectsOnly(v.strictObject(entries, ({ expected, input }) => {
    if (expected !== "never") return "is missing";
    const nearest = closestString(String(input).slice(0, 100), known);
    return `is not a known key; the nearest is "${nearest}"\nKnown here: ${known.join(", ")}`;
  }));
}

export function dictionary<T extends v.GenericSchema>(
  key: v.GenericSchema<string>,
  value: T,
): v.GenericSchema<unknown, Record<string, v.InferOutput<T>>> {
  return objectsOnly(v.record(key, value));
}

/** Valibot takes a list for an object and silently skips these keys, and both would misread a file. */
function objectsOnly<I, T>(schema: v.GenericSchema<I, T>): v.GenericSchema<unknown, T> {
  return v.lazy((input) => {
    if (input === undefined) return schema as v.GenericSchema<unknown, T>;
    if (!isObject(input)) return v.never("must be an object: { … }");
    const reserved = ["__proto__", "constructor", "prototype"].find((key) => Object.hasOwn(input, key));
    return reserved ? v.never(`cannot hold the name "${reserved}"`) : schema as v.GenericSchema<unknown, T>;
  });
}
