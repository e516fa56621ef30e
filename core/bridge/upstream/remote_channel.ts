// HTTP and SSE, through the SDK's transports. The SDK is loaded only with this file.

import {
  type JSONRPCMessage,
  SdkHttpError,
  SSEClientTransport,
  SseError,
  StreamableHTTPClientTransport,
} from "@modelcontextprotocol/client";
import { within } from "../../host/timing.ts";
import { httpUrl } from "../../model/http.ts";
import { Failure } from "../../model/problem.ts";
import type { Fetch, UpstreamCredentials } from "../auth/mod.ts";
import { IdTable } from "../protocol/id_table.ts";
import { hasLongInteger, type Message, parseMessage } from "../protocol/messages.ts";
import type { Channel, ChannelEvents } from "./channel.ts";
import type { Address } from "./definition.ts";
import { diagnose, isMalformed } from "./remote_faults.ts";
import { overheard } from "./responses.ts";

const FAREWELL_MS = 500;

type Remote = { name: string; address: Address; credentials: UpstreamCredentials };
type Options = { requestInit: RequestInit; authProvider: UpstreamCredentials["authProvider"]; fetch: Fetch };

/** A channel to a server's address. */
export function openRemote(remote: Remote, events: ChannelEvents): Channel {
  const { name, address: { transport, url: written, headers }, credentials } = remote;
  const url = httpUrl(written);
  if (!url) {
    const remedy = 'Correct the server\'s "url".';
    throw new Failure({ code: "bad-address", message: `"${name}" has no http or https address`, remedy });
  }
  const options = {
    requestInit: { headers },
    authProvider: credentials.authProvider,
    fetch: credentials.fetch ?? fetch,
  };
  return (transport === "sse" ? overSse : overHttp)(name, url, options, events);
}

/** The SDK rounds 64-bit numbers, so a reply that has one is read from its text, and put in place of the SDK's. */
class ExactReplies {
  readonly #replies = new IdTable<Message>();

  overhear(text: string): void {
    const message = hasLongInteger(text) ? parseMessage(text) : undefined;
    if (message?.jsonrpc && message.result) this.#replies.set(message.id!, message);
  }

  restore(message: JSONRPCMessage): Message {
    return "result" in message && this.#replies.take(message.id) || message as Message;
  }
}

function overHttp(name: string, url: URL, options: Options, events: ChannelEvents): Channel {
  const streams = new IdTable<AbortController>();
  /** The body of each request whose reply is still to come on a stream. */
  const streamed = new Set<unknown>();
  const exact = new ExactReplies();
  const transport = new StreamableHTTPClientTransport(url, {
    ...options,
    fetch: overheard(options.fetch, {
      onText: (text) => exact.overhear(text),
      onStream: ({ method, body }) => method === "POST" && streamed.add(body),
    }),
  });
  transport.onmessage = (message) => {
    if (!("method" in message)) streams.take(message.id!);
    events.onMessage(exact.restore(message));
  };
  transport.onerror = ({ message }) => {
    // The stream of notifications is gone for good. A ping tells whether the session is too.
    if (transport.sessionId && message.startsWith("Maximum reconnection attempts")) {
      send({ jsonrpc: "2.0", id: "still-there", method: "ping" });
    }
  };
  transport.start();

  function send(message: Message, headers?: Record<string, string>): Promise<void> {
    const { id, method } = message;
    if (method === undefined || id === undefined || id === null) {
      return transport.send(message as JSONRPCMessage).catch(() => {});
    }
    const stream = new AbortController();
    streams.set(id, stream);
    const onRequestStreamEnd = (): void => {
      if (streams.take(id)) events.onFault(id, "lost", `"${name}" closed the connection before it replied`);
    };
    return transport.send(message as JSONRPCMessage, { headers, requestSignal: stream.signal, onRequestStreamEnd })
      .then(() => {
        const isStreamed = streamed.size > 0 && streamed.delete(JSON.stringify(message));
        if (!isStreamed && streams.take(id)) {
          events.onFault(id, "refused", `"${name}" answered without a reply to the request`);
        }
      }, (error) => {
        if (!streams.take(id)) return;
        const [fault, reason] = diagnose(name, error, transport.sessionId !== undefined);
        const body = fault === "refused" && error instanceof SdkHttpError && parseMessage(String(error.data?.text));
        if (body && body.jsonrpc && body.error) events.onMessage({ ...body, id });
        else events.onFault(id, fault, reason);
      });
  }
  return {
    send,
    hangUp(id): void {
      streams.take(id)?.abort();
    },
    setVersion: (version) => transport.setProtocolVersion(version),
    async close(): Promise<void> {
      await within(FAREWELL_MS, transport.terminateSession().catch(() => {}));
      await transport.close();
    },
  };
}

function overSse(name: string, url: URL, options: Options, events: ChannelEvents): Channel {
  const exact = new ExactReplies();
  // Text that is not even meant as JSON is only a sign of life.
  let hasSentBadJson = false;
  function onText(text: string): void {
    hasSentBadJson ||= /^\s*\{/.test(text) && !parseMessage(text).jsonrpc;
    exact.overhear(text);
  }
  const transport = new SSEClientTransport(url, { ...options, fetch: overheard(options.fetch, { onText }) });
  transport.onmessage = (message) => events.onMessage(exact.restore(message));
  // The event source would reconnect by itself, into a session that has had no handshake.
  transport.onerror = (error) => {
    // After a malformed message there is no telling which call will never get its reply.
    const isFatal = error instanceof SyntaxError ? hasSentBadJson : error instanceof SseError || isMalformed(error);
    if (isFatal) events.onClose(diagnose(name, error, false)[1]);
  };
  const started = transport.start();
  started.catch((error) => events.onClose(diagnose(name, error, false)[1]));
  return {
    send(message): Promise<void> {
      return started.then(() => transport.send(message as JSONRPCMessage)).catch((error) => {
        if (message.method && message.id !== undefined) events.onFault(message.id!, ...diagnose(name, error, true));
      });
    },
    setVersion: (version) => transport.setProtocolVersion(version),
    close: () => transport.close(),
  };
}
