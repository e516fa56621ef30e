// HTTP and SSE, through the SDK's transports. Only this file of a connection loads the SDK.

import {
  InsufficientScopeError,
  type JSONRPCMessage,
  SdkHttpError,
  SSEClientTransport,
  SseError,
  StreamableHTTPClientTransport,
  UnauthorizedError,
} from "@modelcontextprotocol/client";
import { within } from "../../host/timing.ts";
import { Failure, messageOf } from "../../model/problem.ts";
import type { UpstreamCredentials } from "../auth/mod.ts";
import { IdTable } from "../protocol/id_table.ts";
import { type Message, parseMessage } from "../protocol/messages.ts";
import { withAbortableStreams } from "./abortable.ts";
import type { Channel, ChannelEvents, Fault } from "./channel.ts";
import type { Address } from "./definition.ts";

const FAREWELL_MS = 500;

type Remote = { name: string; address: Address; credentials: UpstreamCredentials };

/** A channel to a server's address. */
export function openRemote(remote: Remote, events: ChannelEvents): Channel {
  const { name, address: { transport, url: written, headers }, credentials } = remote;
  const url = URL.parse(written);
  if (!url || !/^https?:$/.test(url.protocol)) {
    const remedy = 'Correct the server\'s "url".';
    throw new Failure({ code: "bad-address", message: `"${name}" has no http or https address`, remedy });
  }
  const { authProvider } = credentials;
  const options = { requestInit: { headers }, authProvider };
  const base = credentials.fetch ?? fetch;
  if (transport === "sse") {
    return overSse(name, new SSEClientTransport(url, { ...options, fetch: withAbortableStreams(base) }), events);
  }
  const streamed = new Set<unknown>();
  const noting = withAbortableStreams(base, ({ method, body }) => method === "POST" && streamed.add(body));
  return overHttp(name, new StreamableHTTPClientTransport(url, { ...options, fetch: noting }), events, streamed);
}

/** `streamed` gains the body of each request whose reply is still to come on a stream. */
function overHttp(
  name: string,
  transport: StreamableHTTPClientTransport,
  events: ChannelEvents,
  streamed: Set<unknown>,
): Channel {
  const streams = new IdTable<AbortController>();
  transport.onmessage = (message) => {
    if (!("method" in message)) streams.take(message.id!);
    events.onMessage(message as Message);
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

function overSse(name: string, transport: SSEClientTransport, events: ChannelEvents): Channel {
  transport.onmessage = (message) => events.onMessage(message as Message);
  // The event source would reconnect by itself, into a session that has had no handshake.
  transport.onerror = (error) => {
    // After a malformed message there is no telling which call will never get its reply.
    if (error instanceof SseError || isMalformed(error)) events.onClose(diagnose(name, error, false)[1]);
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

function diagnose(name: string, error: unknown, hasSession: boolean): [Fault, string] {
  if (error instanceof Failure) return ["denied", error.message];
  if (isMalformed(error)) return ["refused", `"${name}" sent a message that is not valid JSON-RPC`];
  const detail = messageOf(error);
  const status = statusOf(error);
  if (status === 401 || status === 403) {
    const remedy = `Check its headers, or give it "auth": { "mode": "oauth" } and run: agb mcp auth ${name}`;
    return ["denied", `"${name}" refuses access (HTTP ${status}): ${detail}\n${remedy}`];
  }
  if (status === undefined) {
    const cause = error instanceof Error && error.cause ? `: ${messageOf(error.cause)}` : "";
    return ["lost", `"${name}" cannot be reached: ${detail}${cause}`];
  }
  // The specification has 404 for a session that has ended, and many servers say 400.
  const isStale = hasSession && (status === 404 || (status === 400 && /session|not initialized/i.test(detail)));
  return [isStale ? "stale" : "refused", `"${name}" answered HTTP ${status}: ${detail}`];
}

function isMalformed(error: unknown): boolean {
  return (error as Error | undefined)?.name?.includes("Zod") === true;
}

function statusOf(error: unknown): number | undefined {
  if (error instanceof InsufficientScopeError) return 403;
  if (error instanceof SdkHttpError) return error.status;
  if (error instanceof UnauthorizedError) return 401;
  if (error instanceof SseError) return error.code;
  return Number(/^Error POSTing to endpoint \(HTTP (\d+)\)/.exec(messageOf(error))?.[1]) || undefined;
}
