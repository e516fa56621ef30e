// A server's questions and logs do not say which call they belong to, and must never reach the wrong client.

import type { JsonObject } from "../../model/json.ts";
import { CODE, DONE, failed, type Id, noMethod, type Outcome, replyTo } from "../protocol/messages.ts";
import { INTERACTIVE_METHODS, LOG, NEEDED_CAPABILITY } from "../protocol/revisions.ts";
import type { Audience, Call, Listener, Withdraw } from "../protocol/service.ts";
import type { Connection } from "./connection.ts";

/** The calls under way, or nothing if they are from more than one client. */
function callsOfOneClient({ waiters }: Connection): Call[] | undefined {
  const calls = waiters.values().flatMap(({ call }) => call ?? []);
  return calls.every(({ owner }) => owner === calls[0].owner) ? calls : undefined;
}

/** Passes a notification to the client whose call is under way. One that comes between calls is for everybody. */
export function passOn(connection: Connection, audience: Audience, method: string, params?: JsonObject): void {
  const calls = callsOfOneClient(connection);
  if (calls?.length === 0 && (method === LOG || !audience.isShared)) return audience.announce(method, params);
  (calls?.findLast(({ client }) => client.logLevel) ?? calls?.at(-1))?.notify(method, params);
}

/** Puts a question to a client, or answers for one that cannot be asked. */
export function askClient(
  listener: Listener | undefined,
  method: string,
  params: JsonObject | undefined,
  onAnswer: (outcome: Outcome) => void,
): Withdraw {
  const needed = NEEDED_CAPABILITY.get(method);
  if (listener && (needed ? listener.client.capabilities[needed] : listener.client.era === "legacy")) {
    return listener.ask(method, params, onAnswer);
  }
  if (needed === "roots") onAnswer({ result: { roots: [] } });
  else if (!listener) onAnswer(failed(CODE.internal, "The bridge cannot tell which client to ask"));
  else onAnswer(needed ? failed(CODE.noMethod, `The client does not support ${needed}`) : noMethod(method));
  return () => {};
}

/** Serves a legacy server's request to its client. */
export function answerServer(
  connection: Connection,
  audience: Audience,
  { id, method, params }: { id: Id; method: string; params?: JsonObject },
): void {
  const { questions, waiters, channel } = connection;
  if (method === "ping") return void channel.send(replyTo(id, DONE));
  const { sole } = audience;
  const listener = sole?.client.era === "legacy"
    ? sole
    : callsOfOneClient(connection)?.findLast((call) => INTERACTIVE_METHODS.has(call.method));
  questions.set(id, () => withdraw());
  const withdraw = askClient(listener, method, params, (outcome) => {
    if (!questions.delete(id)) return;
    for (const waiter of waiters.values()) waiter.touch?.();
    channel.send(replyTo(id, outcome));
  });
}
