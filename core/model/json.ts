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
  if (typeof value === "string") return JSON.stringify(value);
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
  if (left === undefined || right === undefined || typeof left === "string" && typeof right === "string") return false;
  if (Array.isArray(left) && Array.isArray(right)) {
    for (let index = 0; index < left.length; index++) if (!sameValue(left[index], right[index])) return false;
    return left.length === right.length;
  }
  if (!isObject(left) || !isObject(right)) return canonical(left) === canonical(right);
  for (const key in left) {
    if (left[key] !== right[key] && !sameValue(left[key], Object.hasOwn(right, key) ? right[key] : undefined)) {
      return false;
    }
  }
  for (const key in right) {
    if (left[key] !== right[key] && right[key] !== undefined && !Object.hasOwn(left, key)) return false;
  }
  return true;
}

/** How many keys a value holds at all depths. `Infinity` if it nests more than `levels` deep. */
export function countKeys(value: unknown, levels: number): number {
  if (typeof value !== "object" || value === null || value instanceof Date) return 0;
  if (levels === 0) return Infinity;
  let count = 0;
  if (Array.isArray(value)) {
    for (let index = 0; index < value.length; index++) count += countKeys(value[index], levels - 1);
  } else for (const key in value) count += 1 + countKeys((value as JsonObject)[key], levels - 1);
  return count;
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
