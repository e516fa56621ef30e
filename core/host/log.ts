import { within } from "./timing.ts";

const MOST_WAITING_CHARACTERS = 2 ** 20;
const FLUSH_MS = 500;

/** Lines for standard error that never hold this process up. They are dropped when nobody reads them. */
export function backgroundLog(): { log(line: string): void; flushed(): Promise<void> } {
  let waiting = "";
  let writing: Promise<void> | undefined;
  async function drain(): Promise<void> {
    while (waiting) {
      let bytes = new TextEncoder().encode(waiting);
      waiting = "";
      while (bytes.length > 0) bytes = bytes.subarray(await Deno.stderr.write(bytes).catch(() => bytes.length));
    }
    writing = undefined;
  }
  return {
    log(line): void {
      if (waiting.length < MOST_WAITING_CHARACTERS) waiting += `${line}\n`;
      writing ??= drain();
    },
    flushed: async () => await (writing && within(FLUSH_MS, writing)),
  };
}
