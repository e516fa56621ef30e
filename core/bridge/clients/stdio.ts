import { writeAll } from "../../host/output.ts";
import { lineReader } from "../../host/streams.ts";
import { delay } from "../../host/timing.ts";
import { messageOf } from "../../model/problem.ts";
import { lineWriter } from "../protocol/lines.ts";
import { CODE, failed, parseMessage, replyTo } from "../protocol/messages.ts";
import type { Front } from "./front.ts";
import { ClientSession } from "./session.ts";

/** A script may pipe in its requests and close the pipe at once. */
const LAST_REPLIES_MS = 2000;

/** Serves one client on standard input and output, until it closes either. */
export async function serveStdio(front: Front): Promise<void> {
  const { promise: outputClosed, resolve: onClosed } = Promise.withResolvers<void>();
  const send = lineWriter((bytes) => {
    try {
      // A synchronous write saves a trip through another thread for every reply.
      writeAll(Deno.stdout, bytes);
    } catch {
      onClosed();
    }
  });
  const session = new ClientSession(front, { send });
  const read = lineReader((line) => {
    const message = parseMessage(line);
    if (message.jsonrpc) session.receive(message);
    else send(replyTo(null, message));
  });

  async function readInput(): Promise<void> {
    const buffer = new Uint8Array(64 * 1024);
    for (let count; (count = await Deno.stdin.read(buffer).catch(() => null)) !== null;) {
      try {
        read(buffer.subarray(0, count));
      } catch (error) {
        send(replyTo(null, failed(CODE.invalidRequest, `The input cannot be served: ${messageOf(error)}`)));
      }
      // Starting a read wakes another thread, which takes a while. What has just been sent goes out first.
      await undefined;
    }
    const isWorking = (): boolean => session.open.values().some(({ method }) => method !== "subscriptions/listen");
    for (const deadline = Date.now() + LAST_REPLIES_MS; isWorking() && Date.now() < deadline;) await delay(10);
  }
  await Promise.race([readInput(), outputClosed]);
  session.close();
}
