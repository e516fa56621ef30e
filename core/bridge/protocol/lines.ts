// One message on each line, as the stdio transport has it.

import type { Message } from "./messages.ts";

const encoder = new TextEncoder();

/** Gives a function that sends a message. All those of one turn go out in one write. */
export function lineWriter(write: (bytes: Uint8Array) => void): (message: Message) => void {
  let waiting = "";
  function flush(): void {
    const bytes = encoder.encode(waiting);
    waiting = "";
    write(bytes);
  }
  return (message) => {
    const line = `${JSON.stringify(message)}\n`;
    if (!waiting) Promise.resolve().then(flush);
    waiting += line;
  };
}
