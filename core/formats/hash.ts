import { sha256 } from "@noble/hashes/sha2.js";
import { bytesToHex } from "@noble/hashes/utils.js";

const encoder = new TextEncoder();

/** The first 128 bits of SHA-256. `node:crypto` is faster on large input, but costs 25 ms to load. */
export function hash(content: string | Uint8Array): string {
  return bytesToHex(sha256(typeof content === "string" ? encoder.encode(content) : content).subarray(0, 16));
}
