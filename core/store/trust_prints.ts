// Apart from the trust file, which every `agb run` reads: only a project needs SHA-256 loaded.

import { sha256 } from "../formats/sha256.ts";
import { canonical, type JsonObject, mapValues, valueAt } from "../model/json.ts";
import type { Trust } from "./trust.ts";

export function trustsEntry(trust: Trust | undefined, name: string, entry: JsonObject): boolean {
  return valueAt(trust?.servers, [name]) === fingerprint(entry);
}

export function fingerprints(entries: Record<string, JsonObject>): Record<string, string> {
  return mapValues(entries, fingerprint);
}

function fingerprint(entry: JsonObject): string {
  return sha256(canonical(entry));
}
