import { isObject, type Json, valueAt } from "./json.ts";

/** What an agent makes of two layers that it merges key by key. A key keeps its place in the lower one. */
export function merged(lower: Json | undefined, upper: Json | undefined): Json | undefined {
  if (!isObject(lower) || !isObject(upper)) return upper === undefined ? lower : upper;
  const keys = new Set([...Object.keys(lower), ...Object.keys(upper)]);
  return Object.fromEntries([...keys].map((key) => [key, merged(valueAt(lower, [key]), valueAt(upper, [key]))!]));
}
