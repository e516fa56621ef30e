// The loopback address to which the browser returns, and the pasted address that can stand in for it.

import { within } from "../../host/timing.ts";
import { Failure, messageOf } from "../../model/problem.ts";

/** Declare it with `await using`. */
export interface Callback extends AsyncDisposable {
  redirectUri: string;
  /** Ties the answer to this login. Anything else that arrives is turned away. */
  state: string;
  /** The query of the first answer with that state. */
  answer: Promise<URLSearchParams>;
  /** Offers an address that the user pasted. False if it does not belong to this login. */
  offer(address: string): boolean;
}

const PATH = "/callback";

/** Listens on `fixed`; or else on `preferred` if that is free, and otherwise on any port. */
export function listenForCallback({ fixed, preferred = 0 }: { fixed?: number; preferred?: number }): Callback {
  const state = crypto.getRandomValues(new Uint8Array(24)).toHex();
  const { promise: answer, resolve } = Promise.withResolvers<URLSearchParams>();

  function offer(address: string): boolean {
    const query = URL.parse(address.trim(), "http://127.0.0.1")?.searchParams;
    if (query?.get("state") !== state) return false;
    resolve(query);
    return true;
  }

  function respond({ url }: Request): Response {
    const { pathname, searchParams } = new URL(url);
    if (pathname !== PATH) return page(404, "Nothing is here.");
    if (!offer(url)) return page(400, "This answer does not belong to the login that agb is waiting for.");
    return searchParams.has("code")
      ? page(200, "agb has received the answer. You can close this tab and return to the terminal.")
      : page(400, "The login was not granted. The terminal says why.");
  }

  function listen(port: number): Deno.HttpServer<Deno.NetAddr> {
    try {
      return Deno.serve({ hostname: "127.0.0.1", port, onListen() {} }, respond);
    } catch (error) {
      if (fixed === undefined && port !== 0) return listen(0);
      const message = `cannot listen on port ${port} for the login: ${messageOf(error)}`;
      throw new Failure({ code: "port-taken", message, remedy: "Free that port, or change auth.callbackPort." });
    }
  }

  const server = listen(fixed ?? preferred);
  const redirectUri = `http://127.0.0.1:${server.addr.port}${PATH}`;
  return { redirectUri, state, answer, offer, [Symbol.asyncDispose]: () => stop(server) };
}

/** Plain text of our own: a page never shows anything from the request. */
function page(status: number, text: string): Response {
  const headers = { "x-content-type-options": "nosniff", "cache-control": "no-store", connection: "close" };
  return new Response(`${text}\n`, { status, headers });
}

const FAREWELL_MS = 500;

/** Browsers open spare connections and leave them idle, which a graceful shutdown would wait for. */
async function stop(server: Deno.HttpServer): Promise<void> {
  await within(FAREWELL_MS, server.shutdown());
}
