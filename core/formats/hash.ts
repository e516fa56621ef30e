import xxhash from "xxhash-wasm";

const { h64, h64Raw } = await xxhash();

/**
 * A fingerprint that tells whether content has changed. Where someone could gain from a collision, use `sha256`.
 * One pass of XXH64 could be run backwards to a short password, so its result only seeds a second pass.
 */
export function hash(content: string | Uint8Array): string {
  const value = typeof content === "string" ? h64(content, h64(content)) : h64Raw(content, h64Raw(content));
  return value.toString(16).padStart(16, "0");
}
