// A stored login, as the SDK's transports use it. It never opens a browser: only `agb mcp auth` does.

import { Failure } from "../../model/problem.ts";
import type { Tokens } from "../../store/credentials_format.ts";
import { type Account, findLogin, needsLogin } from "./account.ts";

/** The SDK's `FetchLike`. */
export type Fetch = (url: string | URL, init?: RequestInit) => Promise<Response>;

/** The SDK's `AuthProvider`. After `onUnauthorized`, the request is worth one more try. */
export interface AuthProvider {
  token(): Promise<string>;
  onUnauthorized(context: { response: Response }): Promise<void>;
}

/** One login's tokens, for all the requests of this process. */
export interface Bearer {
  authProvider: AuthProvider;
  fetch: Fetch;
  settled(): Promise<void>;
}

const LONGEST_MARGIN_MS = 30_000;

/** A token is renewed a little early, so that it does not expire on its way. */
function isDue({ obtainedAt, expiresAt = Infinity }: Tokens): boolean {
  return Date.now() >= expiresAt - Math.min(LONGEST_MARGIN_MS, (expiresAt - obtainedAt) / 10);
}

/** `account` is called only once a token is needed. */
export function createBearer(account: () => Account): Bearer {
  const sentWith = new WeakMap<Response, string>();
  const renewals = new Map<string, Promise<void>>();
  let lastGiven = "";
  /** It replaced a refused token, and has not been tried yet. If it is refused too, only a new login can help. */
  let onTrial: string | undefined;

  async function stored(): Promise<Tokens> {
    const login = findLogin(await account().store.read(), account().owner);
    if (!login?.tokens) throw needsLogin(account(), login ? "has a login that has expired" : "has no login");
    return login.tokens;
  }

  /** Everyone who holds the same stale token waits for the same refresh. */
  async function renew(stale: Tokens): Promise<Tokens> {
    if (!renewals.has(stale.access)) {
      const renewal = import("./refresh.ts").then(({ refreshLogin }) => refreshLogin(account(), stale));
      renewals.set(stale.access, renewal.finally(() => renewals.delete(stale.access)));
    }
    await renewals.get(stale.access);
    return stored();
  }

  async function token(): Promise<string> {
    const tokens = await stored();
    try {
      return lastGiven = (isDue(tokens) ? await renew(tokens) : tokens).access;
    } catch (error) {
      if (error instanceof Failure && Date.now() < tokens.expiresAt!) return lastGiven = tokens.access;
      throw error;
    }
  }

  async function onUnauthorized({ response }: { response: Response }): Promise<void> {
    const refused = sentWith.get(response) ?? lastGiven;
    const tokens = await stored();
    if (tokens.access === refused) onTrial = (await renew(tokens)).access;
  }

  async function send(url: string | URL, init?: RequestInit): Promise<Response> {
    const sent = new Headers(init?.headers).get("authorization")?.replace(/^Bearer /, "") ?? "";
    const response = await fetch(url, init);
    const wasOnTrial = sent === onTrial;
    if (wasOnTrial) onTrial = undefined;
    if (response.status !== 401 && response.status !== 403) return response;

    sentWith.set(response, sent);
    const lacksScope = await (await import("./refresh.ts")).noteDemandedScope(account(), response);
    if (!lacksScope && !(wasOnTrial && response.status === 401)) return response;
    await response.body?.cancel();
    throw needsLogin(account(), lacksScope ? "needs a login with more scopes" : "refuses its login");
  }

  return {
    authProvider: { token, onUnauthorized },
    fetch: send,
    settled: async () => void await Promise.allSettled(renewals.values()),
  };
}
