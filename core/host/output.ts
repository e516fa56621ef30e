import { pause } from "./files.ts";

/** A pipe takes this many bytes whole or not at all. */
const WHOLE_WRITE = Deno.build.os === "windows" ? Infinity : Deno.build.os === "linux" ? 4096 : 512;

/** Writes to standard output or error, and waits for a slow reader. */
export function writeAll(stream: { writeSync(bytes: Uint8Array): number }, bytes: Uint8Array): void {
  for (let written = 0; written < bytes.length;) {
    try {
      written += stream.writeSync(nextPiece(bytes.subarray(written)));
    } catch (error) {
      if (!(error instanceof Deno.errors.WouldBlock)) throw error;
      // The pipe is full, and another program that shares it has made it non-blocking, as Node does.
      pause(1);
    }
  }
}

/**
 * Deno buffers what is left of a line that went out in part, and may then fail without telling how much it took.
 * It has no need to with whole lines that a pipe takes at once, or with a long line before its end.
 */
function nextPiece(rest: Uint8Array): Uint8Array {
  if (rest.length <= WHOLE_WRITE) return rest;
  const end = rest.lastIndexOf(10, WHOLE_WRITE - 1) + 1 || rest.indexOf(10);
  return end < 0 ? rest : rest.subarray(0, end);
}
