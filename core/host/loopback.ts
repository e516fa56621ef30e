// What every HTTP server of agb's needs: a port on loopback, and the checks that keep strangers out.

import { Failure, messageOf } from "../model/problem.ts";

const LOOPBACK = String.raw`(localhost|127\.0\.0\.1|\[::1\])(:\d+)?$`;
/** Any other name may be one that a foreign page has pointed at this machine. */
export const LOCAL_HOST = new RegExp(`^${LOOPBACK}`, "i");
export const LOCAL_ORIGIN = new RegExp(`^https?://${LOOPBACK}`, "i");

export function listenOnLoopback(
  port: number,
  handler: (request: Request) => Response | Promise<Response>,
  onError: () => Response,
): Deno.HttpServer<Deno.NetAddr> {
  try {
    return Deno.serve({ hostname: "127.0.0.1", port, onListen() {}, onError }, handler);
  } catch (error) {
    const message = `cannot listen on port ${port}: ${messageOf(error)}`;
    throw new Failure({ code: "no-port", message, remedy: "Choose another with --port, or leave that out." });
  }
}

export function newToken(): string {
  return crypto.getRandomValues(new Uint8Array(24)).toHex();
}

/** Whether a request has this bearer token. The time that it takes depends on the guess's length alone. */
export function bearsToken(headers: Headers, token: string): boolean {
  const guess = (headers.get("authorization") ?? "").replace(/^bearer +/i, "");
  let difference = guess.length ^ token.length;
  for (let at = 0; at < guess.length; at++) difference |= guess.charCodeAt(at) ^ token.charCodeAt(at % token.length);
  return difference === 0;
}
