import { type Launch, startChild } from "../../host/children.ts";
import { lineReader } from "../../host/streams.ts";
import { within } from "../../host/timing.ts";
import type { Os } from "../../model/adapter.ts";
import { messageOf } from "../../model/problem.ts";
import { lineWriter } from "../protocol/lines.ts";
import { parseMessage } from "../protocol/messages.ts";
import type { Channel, ChannelEvents } from "./channel.ts";

const CHUNK_BYTES = 64 * 1024;
const LAST_WORDS = 5;
const LONGEST_LOG_LINE = 2 ** 20;
/** A descendant may hold the pipes open after the program has ended. */
const DRAIN_MS = 200;

/** Starts a program, and speaks to it line by line. All else that it prints goes to `log`. */
export function openStdio(
  { name, launch, os, log }: { name: string; launch: Launch; os: Os; log(line: string): void },
  events: ChannelEvents,
): Channel {
  const { process, write, stop } = startChild(launch, os);
  const lastWords: string[] = [];
  function overhear(line: string): void {
    if (lastWords.push(line) > LAST_WORDS) lastWords.shift();
    log(`${name}: ${line}`);
  }
  const output = pump(
    process.stdout,
    lineReader((line) => {
      const message = parseMessage(line);
      if (message.jsonrpc) events.onMessage(message);
      else overhear(line);
    }),
    (error) => events.onClose(`"${name}" sent something that cannot be read: ${messageOf(error)}`),
  );
  const errors = pump(process.stderr, lineReader(overhear, LONGEST_LOG_LINE), () => {});

  Promise.race([process.status, output]).then(async () => {
    await within(DRAIN_MS, Promise.all([output, errors]));
    const status = await within(DRAIN_MS, process.status);
    const how = !status ? "closed its output" : `ended with ${status.signal ?? `exit code ${status.code}`}`;
    events.onClose([`"${name}" ${how}`, ...lastWords].join("\n"));
  });
  return { send: lineWriter(write), close: stop };
}

async function pump(
  stream: ReadableStream<Uint8Array>,
  read: (chunk: Uint8Array) => void,
  onError: (error: unknown) => void,
): Promise<void> {
  // A default reader would allocate a buffer for every read.
  const reader = stream.getReader({ mode: "byob" });
  try {
    for (let buffer = new ArrayBuffer(CHUNK_BYTES);;) {
      const { done, value } = await reader.read(new Uint8Array(buffer));
      if (done) break;
      take(value);
      buffer = value.buffer;
      // The replies that have just been passed on go out before the next read is set up.
      await undefined;
    }
  } catch {
    // A pipe that breaks has ended.
  }
  // The last line may lack its line end.
  take(Uint8Array.of(10));

  function take(chunk: Uint8Array): void {
    try {
      read(chunk);
    } catch (error) {
      onError(error);
    }
  }
}
