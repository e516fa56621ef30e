import { sha256 } from "@noble/hashes/sha2.js";
import { bytesToHex } from "@noble/hashes/utils.js";

const encoder = new TextEncoder();

/** The first 128 bits of SHA-256. `node:crypto` is faster on large input, but costs 25 ms to load. */
export function hash(content: string | Uint8Array): string {
  if (typeof content !== "string" || content.length > 1024) return digest(content);
  if (recent.size > 20_000) recent.clear();
  if (!recent.has(content)) recent.set(content, digest(content));
  return recent.get(content)!;
}

/** A server is hashed once for each agent that has it. */
const recent = new Map<string, string>();

function digest(content: string | Uint8Array): string {
  return bytesToHex(sha256(typeof content === "string" ? encoder.encode(content) : content).subarray(0, 16));
}
