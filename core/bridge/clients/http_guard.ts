// What an HTTP request has to pass before it is served.

import { bearsToken, LOCAL_HOST, LOCAL_ORIGIN } from "../../host/loopback.ts";
import { readAtMost } from "../../host/streams.ts";
import { decodeHeader } from "../protocol/headers.ts";
import { CODE, type Failed, failed, type Id, type Message, replyTo } from "../protocol/messages.ts";
import { claimedVersion } from "./modern.ts";

const MOST_BODY_BYTES = 16 * 2 ** 20;

/** The parameter that the `Mcp-Name` header repeats. */
const NAMED_BY = new Map([
  ["tools/call", "name"],
  ["prompts/get", "name"],
  ["resources/read", "uri"],
  ...["get", "update", "cancel"].map((verb) => [`tasks/${verb}`, "taskId"] as const),
  ...["poll", "stream", "subscribe", "unsubscribe"].map((verb) => [`events/${verb}`, "name"] as const),
]);

/** An HTTP error that a JSON-RPC client can read as well. */
export function refusal(status: number, why: string | Failed, id: Id | null = null, headers?: HeadersInit): Response {
  const outcome = typeof why === "string" ? failed(CODE.invalidRequest, why) : why;
  return Response.json(replyTo(id, outcome), { status, headers });
}

/** Turns away web pages, which reach loopback through the user's browser, and programs without the token. */
export function refuseStranger(headers: Headers, token: string | undefined): Response | undefined {
  const origin = headers.get("origin");
  if (!LOCAL_HOST.test(headers.get("host") ?? "")) return refusal(403, "The Host header must name this machine");
  if (origin !== null && !LOCAL_ORIGIN.test(origin)) return refusal(403, "Pages of other origins are not served");
  if (token === undefined || bearsToken(headers, token)) return;
  const advice = 'Send the header "Authorization: Bearer TOKEN", with the token that agb serve printed';
  return refusal(401, advice, null, { "www-authenticate": "Bearer" });
}

/** A request's JSON text, or the response that refuses it. */
export function readBody(request: Request): Promise<string | Response> | Response {
  const { headers } = request;
  if (!/^application\/json\b/i.test(headers.get("content-type") ?? "")) {
    return refusal(415, "The Content-Type must be application/json");
  }
  const length = headers.get("content-length");
  // Unlike `get`, `has` copies all of a request's headers into the heap.
  if (length === null || headers.get("transfer-encoding") !== null) return readUnmeasured(request);
  return Number(length) > MOST_BODY_BYTES ? tooLarge() : request.text();
}

async function readUnmeasured({ body }: Request): Promise<string | Response> {
  const bytes = body ? await readAtMost(body, MOST_BODY_BYTES) : new Uint8Array();
  return bytes ? new TextDecoder().decode(bytes) : tooLarge();
}

function tooLarge(): Response {
  return refusal(413, `The body is over the limit of ${MOST_BODY_BYTES / 2 ** 20} MB`);
}

/** Why the headers of a modern request do not repeat its body, if they do not. */
export function headerMismatch(headers: Headers, { method, params }: Message): Failed | undefined {
  const repeats = (header: string, value: unknown): Failed | undefined =>
    typeof value !== "string" || decodeHeader(headers.get(header) ?? "") === value
      ? undefined
      : failed(CODE.headerMismatch, `The ${header} header must repeat what the body says`);
  return repeats("MCP-Protocol-Version", claimedVersion(params)) ?? repeats("Mcp-Method", method) ??
    repeats("Mcp-Name", NAMED_BY.has(method!) && params?.[NAMED_BY.get(method!)!]);
}
