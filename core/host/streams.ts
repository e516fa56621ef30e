// Reading what comes through a pipe or a socket, within a limit.

import { concat } from "@std/bytes";
import { LIMITS } from "../model/limits.ts";

/** All of a stream, or nothing as soon as it passes `limit` bytes. */
export async function readAtMost(stream: AsyncIterable<Uint8Array>, limit: number): Promise<Uint8Array | undefined> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of stream) {
    if ((size += chunk.length) > limit) return undefined;
    chunks.push(chunk);
  }
  return concat(chunks);
}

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
      const text = decoder.decode(startedBytes ? concat([...started.splice(0), whole]) : whole);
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
