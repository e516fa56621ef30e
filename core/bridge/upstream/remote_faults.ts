// The errors of the SDK's transports, as what they mean for a request and what to tell the user.

import { InsufficientScopeError, SdkHttpError, SseError, UnauthorizedError } from "@modelcontextprotocol/client";
import { Failure, messageOf } from "../../model/problem.ts";
import type { Fault } from "./channel.ts";

/** `hasSession` where the server may have forgotten one. */
export function diagnose(name: string, error: unknown, hasSession: boolean): [Fault, string] {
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

/** Whether the SDK could not parse a message, as JSON or as JSON-RPC. */
export function isMalformed(error: unknown): boolean {
  return error instanceof SyntaxError || (error as Error | undefined)?.name?.includes("Zod") === true;
}

function statusOf(error: unknown): number | undefined {
  if (error instanceof InsufficientScopeError) return 403;
  if (error instanceof SdkHttpError) return error.status;
  if (error instanceof UnauthorizedError) return 401;
  if (error instanceof SseError) return error.code;
  return Number(/^Error POSTing to endpoint \(HTTP (\d+)\)/.exec(messageOf(error))?.[1]) || undefined;
}
