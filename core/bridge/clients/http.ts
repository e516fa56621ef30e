// Streamable HTTP on loopback: sessions for legacy clients, and single requests for modern ones.

import { listenOnLoopback } from "../../host/loopback.ts";
import { IdTable } from "../protocol/id_table.ts";
import { CODE, type Id, type Message, parseMessage } from "../protocol/messages.ts";
import { LEGACY_VERSIONS } from "../protocol/revisions.ts";
import type { ClientCall } from "./calls.ts";
import type { Front } from "./front.ts";
import { Exchange } from "./http_exchange.ts";
import { headerMismatch, readBody, refusal, refuseStranger } from "./http_guard.ts";
import { claimedVersion, clientOf, serveModern } from "./modern.ts";
import { ClientSession } from "./session.ts";

const PATH = "/mcp";
const ENDPOINT = new RegExp(`^http://[^/]*${PATH}/?(\\?|$)`);
const SESSION_HEADER = "mcp-session-id";
/** Many clients never end their session. Past this many, the oldest idle one makes room. */
const MOST_SESSIONS = 1000;

const MODERN_STATUS = new Map<number | undefined, number>([[CODE.noMethod, 404], [CODE.missingCapability, 400]]);

/** `stream` is the client's GET, which takes the messages that belong to no request. */
type Seat = { session: ClientSession; stream?: Exchange };
type Host = { front: Front; seats: Map<string, Seat>; unfinished: IdTable<Exchange> };

/** Listens until `signal` aborts, and gives the address. Without a token, every local program is let in. */
export function serveHttp(front: Front, options: { port: number; token?: string; signal: AbortSignal }): string {
  const { port, token, signal } = options;
  const host: Host = { front, seats: new Map(), unfinished: new IdTable() };
  const server = listenOnLoopback(
    port,
    (request) => refuseStranger(request.headers, token) ?? route(host, request),
    () => refusal(400, "The request could not be read"),
  );
  const ticker = setInterval(() => host.unfinished.values().forEach((exchange) => exchange.tick()), 1000);
  signal.addEventListener("abort", () => {
    clearInterval(ticker);
    for (const exchange of host.unfinished.values()) exchange.abandon();
    server.shutdown();
  });
  return `http://127.0.0.1:${server.addr.port}${PATH}`;
}

function route(host: Host, request: Request): Response | Promise<Response> {
  const { method, headers } = request;
  if (!ENDPOINT.test(request.url)) return refusal(404, `The endpoint is ${PATH}`);
  if (method === "POST") return post(host, request);
  if (!headers.has(SESSION_HEADER) || (method !== "GET" && method !== "DELETE")) {
    return refusal(405, "Send requests by POST", null, { allow: "POST" });
  }
  const seat = seatOf(host, headers);
  if (seat instanceof Response) return seat;
  if (method === "DELETE") {
    endSession(host, headers.get(SESSION_HEADER)!);
    return new Response(null, { status: 204 });
  }
  seat.stream?.abandon();
  seat.stream = new Exchange(host.unfinished);
  seat.stream.showLife();
  return seat.stream.response;
}

function post(host: Host, request: Request): Response | Promise<Response> {
  const body = readBody(request);
  if (body instanceof Response) return body;
  return body.then((text) => typeof text === "string" ? deliver(host, request.headers, text) : text);
}

function deliver(host: Host, headers: Headers, body: string): Response | Promise<Response> {
  const message = parseMessage(body);
  if (!message.jsonrpc) return refusal(400, message);
  const isRequest = message.method !== undefined && message.id !== undefined;
  const version = headers.get("mcp-protocol-version");
  if (claimedVersion(message.params) !== undefined || (version !== null && !LEGACY_VERSIONS.includes(version))) {
    return isRequest ? postModern(host, headers, message) : new Response(null, { status: 202 });
  }
  if (isRequest && message.method === "initialize") return startSession(host, message);
  const seat = seatOf(host, headers, message.id);
  if (seat instanceof Response) return seat;
  const exchange = isRequest ? new Exchange(host.unfinished) : undefined;
  seat.session.receive(message, exchange);
  return exchange?.response ?? new Response(null, { status: 202 });
}

function postModern({ front, unfinished }: Host, headers: Headers, message: Message): Response | Promise<Response> {
  const { id, method, params } = message as Required<Message> & { id: Id };
  const client = headerMismatch(headers, message) ?? clientOf(params);
  if (client.error) return refusal(400, client, id);
  const open = new IdTable<ClientCall>();
  const outlet = new Exchange(unfinished, {
    statusOf: ({ error }) => MODERN_STATUS.get(error?.code) ?? 200,
    onHangUp: () => open.get(id)?.cancel("The client has hung up"),
  });
  serveModern(front, outlet, { id, method, params, client, outlet, open });
  return outlet.response;
}

function startSession(host: Host, handshake: Message): Response | Promise<Response> {
  if (host.seats.size >= MOST_SESSIONS) {
    const idle = host.seats.entries().find(([, { session, stream }]) => !stream?.isOpen && session.open.size === 0);
    if (!idle) return refusal(503, `All ${MOST_SESSIONS} sessions are in use`, handshake.id);
    endSession(host, idle[0]);
  }
  const id = crypto.randomUUID();
  const seat: Seat = { session: new ClientSession(host.front, { send: (message) => seat.stream?.send(message) }) };
  host.seats.set(id, seat);
  const exchange = new Exchange(host.unfinished, { headers: { [SESSION_HEADER]: id } });
  seat.session.receive(handshake, exchange);
  return exchange.response;
}

function seatOf({ seats }: Host, headers: Headers, requestId?: Id | null): Seat | Response {
  const id = headers.get(SESSION_HEADER);
  if (id === null) return refusal(400, "The Mcp-Session-Id header is missing. Start with initialize.", requestId);
  return seats.get(id) ?? refusal(404, "The session has ended. Start another with initialize.", requestId);
}

function endSession({ seats }: Host, id: string): void {
  const { session, stream } = seats.get(id)!;
  seats.delete(id);
  session.close();
  stream?.abandon();
}
