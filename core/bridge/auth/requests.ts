// What all requests to an authorization server have in common.

import {
  IssuerMismatchError,
  OAuthError,
  type OAuthTokens,
  RegistrationRejectedError,
} from "@modelcontextprotocol/client";
import { expandText } from "../../model/expansion.ts";
import { messageOf } from "../../model/problem.ts";
import type { Credentials, Login, OAuthClient, Tokens } from "../../store/credentials_format.ts";
import { type Account, findSecret } from "./account.ts";
import type { Fetch } from "./bearer.ts";

const PATIENCE_MS = 30_000;
/** Keeps an absurd lifetime within what a date can hold. */
const LONGEST_LIFETIME_S = 2 ** 31;

/** A `fetch` that gives up, since other processes may be waiting for its lock. */
export const patientFetch: Fetch = (url, init) => fetch(url, { ...init, signal: AbortSignal.timeout(PATIENCE_MS) });

/** The same, with the server's declared headers on requests to its own origin, where a gateway may demand them. */
export function fetchFor({ workspace, upstream: { name, server }, owner }: Account): Fetch {
  return (url, init) => {
    const headers = new Headers(init?.headers);
    const isOwn = server.transport !== "stdio" && new URL(url).origin === owner.boundTo;
    const declared = Object.entries(isOwn ? server.headers : {});
    for (const [key, value] of declared) {
      if (!headers.has(key)) headers.set(key, expandText(workspace.environment.vars, name, value));
    }
    // A redirect would take them along.
    return patientFetch(url, { ...init, headers, ...declared.length > 0 && { redirect: "manual" } });
  };
}

/** Whether the authorization server has dropped a client that agb registered. Any other may just have a new secret. */
export function isForgotten(client: OAuthClient, error: unknown): boolean {
  const isRefused = error instanceof OAuthError && ["invalid_client", "unauthorized_client"].includes(error.code);
  return isRefused && client.redirect_uris !== undefined;
}

/** The client of a login, with its secret if that is a stored one. */
export function clientOf(credentials: Credentials, login: Login): OAuthClient {
  const secret = login.clientSecretName && findSecret(credentials, login, login.clientSecretName);
  return { ...login.client!, ...secret && { client_secret: secret } };
}

/** A token response as it is stored. */
export function toStored({ access_token, refresh_token, expires_in }: OAuthTokens, obtainedAt: number): Tokens {
  if (!/^[ -~]+$/.test(access_token)) throw new Error("its access token cannot be sent in a header");
  const expiresAt = expires_in! > 0 ? obtainedAt + 1000 * Math.min(expires_in!, LONGEST_LIFETIME_S) : undefined;
  return { access: access_token, refresh: refresh_token, obtainedAt, expiresAt };
}

/** Why a request failed, quoting neither the answer nor a query: either may hold a credential. */
export function reasonOf(error: unknown): string {
  if (error instanceof OAuthError) {
    const isKnownForm = /^(invalid|unauthorized|unsupported|access|server|temporarily)_[a-z_]{1,24}$/.test(error.code);
    return `the authorization server answered ${isKnownForm ? error.code : "with an error"}`;
  }
  if (error instanceof RegistrationRejectedError) return `registering agb was refused with HTTP ${error.status}`;
  if (error instanceof IssuerMismatchError) return error.message;
  if (error instanceof SyntaxError || (error as Error).name === "ZodError") return "an answer was not valid";
  return messageOf(error).replace(/(https?:\/\/)(?:[^\s/]*@)?([^\s"/?)]*)[^\s")]*/g, "$1$2");
}
