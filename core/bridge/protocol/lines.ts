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
  let started: Uint8Array[] = [];
  let startedBytes = 0;
  return (chunk) => {
    const end = chunk.lastIndexOf(10) + 1;
    if (end > 0) {
      // Decoding whole lines only is several times as fast as a streaming decoder.
      const text = decoder.decode(startedBytes ? joined([...started, chunk.subarray(0, end)]) : chunk.subarray(0, end));
      [started, startedBytes] = [[], 0];
      for (const line of text.split("\n")) if (line && line !== "\r") onLine(line);
    }
    if (end === chunk.length) return;
    started.push(chunk.slice(end));
    startedBytes += chunk.length - end;
    if (startedBytes <= longest) return;
    [started, startedBytes] = [[], 0];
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
