// What an agent makes of two entries with one name, when it merges them key by key.

import type { Entry } from "../../../model/adapter.ts";
import { isObject, type Json, sameValue } from "../../../model/json.ts";
import { merged } from "../../../model/merged.ts";
import type { Server } from "../../../model/server.ts";

export type Decode = (entry: Json) => Server | undefined;

/** The keys of `lower`, such as `headers.X-Key`, that would reach the server of `upper`. */
export function lentKeys(lower: Entry, upper: Entry, decode: Decode, loginKeys: readonly string[] = []): string[] {
  const own = decode(upper);
  if (!own) return [];
  const isElsewhere = own.transport !== "stdio" && !sameValue(own.url, (decode(lower) as typeof own | undefined)?.url);

  function reaches(key: string, part: Json, inner?: string): boolean {
    const entry = merged({ [key]: part }, upper)!;
    if (sameValue(entry, upper)) return false;
    if (loginKeys.includes(key)) return isElsewhere && isObject(part);
    const got = decode(entry);
    // A server inherits a variable of that name anyway.
    const isForwarded = inner && got?.transport === "stdio" && sameValue(got.env[inner], [{ env: inner }]);
    return !isForwarded && !sameValue(got, own);
  }

  return Object.entries(lower).flatMap(([key, value]) => {
    if (!isObject(value)) return reaches(key, value) ? key : [];
    return Object.keys(value).filter((inner) => reaches(key, { [inner]: value[inner] }, inner))
      .map((inner) => `${key}.${inner}`);
  });
}
