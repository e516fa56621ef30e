import { pause } from "./files.ts";

/** A pipe takes this many bytes whole or not at all. Of a longer write that fails, Deno does not tell how much went. */
const WHOLE_WRITE = Deno.build.os === "windows" ? Infinity : Deno.build.os === "linux" ? 4096 : 512;

/** Writes to standard output or error, and waits for a slow reader. */
export function writeAll(stream: { writeSync(bytes: Uint8Array): number }, bytes: Uint8Array): void {
  for (let written = 0; written < bytes.length;) {
    try {
      written += stream.writeSync(bytes.subarray(written, written + WHOLE_WRITE));
    } catch (error) {
      if (!(error instanceof Deno.errors.WouldBlock)) throw error;
      // The pipe is full, and another program that shares it has made it non-blocking, as Node does.
      pause(1);
    }
  }
}
