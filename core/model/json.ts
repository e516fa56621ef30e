export type Json = null | boolean | number | string | Json[] | JsonObject;
export type JsonObject = { [key: string]: Json };

/** True for a JSON object or TOML table. TOML dates are objects too, but hold no keys. */
export function isObject(value: unknown): value is JsonObject {
  return typeof value === "object" && value !== null && !Array.isArray(value) && !(value instanceof Date);
}

/** The value at a key path. Only own keys count, so a server may be called "constructor". */
export function valueAt(root: Json | undefined, path: readonly string[]): Json | undefined {
  let value = root;
  for (const key of path) value = isObject(value) && Object.hasOwn(value, key) ? value[key] : undefined;
  return value;
}

/** One spelling for each value, whatever the key order. Keys that hold `undefined` are left out. */
export function canonical(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(canonical).join()}]`;
  if (typeof value === "number" || typeof value === "bigint") return String(value);
  if (!isObject(value)) return JSON.stringify(value) ?? "";
  let members = "";
  for (const key of Object.keys(value).sort()) {
    if (value[key] !== undefined) members += `${JSON.stringify(key)}:${canonical(value[key])},`;
  }
  return `{${members}}`;
}

export function sameValue(left: unknown, right: unknown): boolean {
  if (left === right) return true;
  if (Array.isArray(left) && Array.isArray(right)) {
    return left.length === right.length && left.every((item, index) => sameValue(item, right[index]));
  }
  if (typeof left === "string" && typeof right === "string") return false;
  if (!isObject(left) || !isObject(right)) return canonical(left) === canonical(right);
  for (const key in left) if (!sameValue(left[key], Object.hasOwn(right, key) ? right[key] : undefined)) return false;
  for (const key in right) if (right[key] !== undefined && !Object.hasOwn(left, key)) return false;
  return true;
}

export function mapValues<A, B>(record: Record<string, A>, change: (value: A, key: string) => B): Record<string, B> {
  // A copy, unlike a new object, takes "__proto__" as a key like any other.
  const result: Record<string, unknown> = { ...record };
  for (const key in record) result[key] = change(record[key], key);
  return result as Record<string, B>;
}

/** The keys whose values differ between two objects. */
export function changedKeys(before: JsonObject, after: JsonObject): string[] {
  const keys = new Set([...Object.keys(before), ...Object.keys(after)]);
  return [...keys].filter((key) => !sameValue(valueAt(before, [key]), valueAt(after, [key])));
}

/** `target` with `keys` set as in `source`; those that `source` lacks are dropped. */
export function withKeys(target: JsonObject, source: JsonObject, keys: readonly string[]): JsonObject {
  const result = { ...target };
  for (const key of keys) {
    if (Object.hasOwn(source, key)) result[key] = source[key];
    else delete result[key];
  }
  return result;
}
