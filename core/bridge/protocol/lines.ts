// One message on each line, as the stdio transport has it.

import { LIMITS } from "../../model/limits.ts";
import type { Message } from "./messages.ts";

const encoder = new TextEncoder();

/** Gives a function that takes chunks and reports each line. It throws once a line is longer than `longest`. */
export function lineReader(
  onLine: (line: string) => void,
  longest: number = LIMITS.configBytes,
): (chunk: Uint8Array) => void {
  const decoder = new TextDecoder();
  const started: Uint8Array[] = [];
  let startedBytes = 0;
  return (chunk) => {
    const end = chunk.lastIndexOf(10) + 1;
    if (end > 0) {
      const whole = end === chunk.length ? chunk : chunk.subarray(0, end);
      // Decoding whole lines only is several times as fast as a streaming decoder.
      const text = decoder.decode(startedBytes ? joined([...started.splice(0), whole]) : whole);
      startedBytes = 0;
      for (let from = 0, to; (to = text.indexOf("\n", from)) >= 0; from = to + 1) {
        const line = text.slice(from, to);
        if (line && line !== "\r") onLine(line);
      }
    }
    if (end === chunk.length) return;
    started.push(chunk.slice(end));
    startedBytes += chunk.length - end;
    if (startedBytes <= longest) return;
    started.length = startedBytes = 0;
    throw new RangeError(`a line is longer than ${longest / 2 ** 20} MB`);
  };
}

/** The chunks as one array. */
export function joined(chunks: Uint8Array[]): Uint8Array {
  const all = new Uint8Array(chunks.reduce((sum, { length }) => sum + length, 0));
  chunks.reduce((offset, chunk) => (all.set(chunk, offset), offset + chunk.length), 0);
  return all;
}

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
