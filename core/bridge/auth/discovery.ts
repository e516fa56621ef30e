// Finding out where to log in for a server, and what to ask for.

import {
  assertSecureTokenEndpoint,
  type AuthorizationServerMetadata,
  checkResourceAllowed,
  computeScopeUnion,
  discoverOAuthServerInfo,
  extractWWWAuthenticateParams,
} from "@modelcontextprotocol/client";
import type { Login } from "../../store/credentials_format.ts";
import { type Account, addressOf } from "./account.ts";
import type { Fetch } from "./bearer.ts";
import { fetchFor } from "./requests.ts";

/** An authorization server, and the request to make of it. */
export interface Authority {
  issuer: string;
  /** Missing for a server from before discovery, whose endpoints are at fixed paths. */
  metadata?: AuthorizationServerMetadata;
  tokenEndpoint: string;
  revocationEndpoint?: string;
  resource?: string;
  scope?: string;
}

/** `previous` is the stored login, whose scopes are carried over. */
export async function discover(account: Account, previous?: Login): Promise<Authority> {
  const address = addressOf(account);
  const challenge = await challengeOf(account, address);
  // The SDK drops the revocation endpoint from an OpenID provider's metadata, which is the last that it fetches.
  let lastFetched: { revocation_endpoint?: unknown } | undefined;
  const fetchFn: Fetch = async (url, init) => {
    const response = await fetchFor(account)(url, init);
    if (response.ok) lastFetched = await response.clone().json().catch(() => undefined);
    return response;
  };
  const { authorizationServerUrl, authorizationServerMetadata: metadata, resourceMetadata } =
    await discoverOAuthServerInfo(address, { resourceMetadataUrl: challenge.resourceMetadataUrl, fetchFn });
  const resource = resourceMetadata?.resource;
  if (resource && !checkResourceAllowed({ requestedResource: address, configuredResource: resource })) {
    throw new Error("its metadata describes another server");
  }
  const issuer = metadata?.issuer ?? authorizationServerUrl;
  const tokenEndpoint = assertSecureTokenEndpoint(metadata?.token_endpoint ?? new URL("/token", issuer)).href;
  const revocation = metadata && lastFetched?.revocation_endpoint;
  const revocationEndpoint = typeof revocation === "string" ? revocation : undefined;

  const kept = previous?.issuer === issuer ? previous : undefined;
  const suggested = computeScopeUnion(kept?.scope, challenge.scope ?? resourceMetadata?.scopes_supported?.join(" "));
  const scope = computeScopeUnion(account.upstream.auth?.scopes?.join(" ") ?? suggested, kept?.demandedScope);
  // An OpenID provider gives a refresh token only for this scope.
  const offline = scope && metadata?.scopes_supported?.includes("offline_access") ? "offline_access" : undefined;
  return { issuer, metadata, tokenEndpoint, revocationEndpoint, resource, scope: computeScopeUnion(scope, offline) };
}

/** What the server says to a request without a token. Some let a handshake through, so this asks for the tools. */
async function challengeOf(
  account: Account,
  address: URL,
): Promise<{ resourceMetadataUrl?: URL; scope?: string }> {
  const response = await fetchFor(account)(
    address,
    account.upstream.server.transport === "sse" ? { headers: { accept: "text/event-stream" } } : {
      method: "POST",
      headers: { accept: "application/json, text/event-stream", "content-type": "application/json" },
      body: JSON.stringify({ jsonrpc: "2.0", id: 0, method: "tools/list" }),
    },
  );
  await response.body?.cancel();
  return extractWWWAuthenticateParams(response);
}
