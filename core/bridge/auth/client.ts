// The OAuth client that a login is made with.

import { isStrictScopeSuperset, registerClient } from "@modelcontextprotocol/client";
import { Failure } from "../../model/problem.ts";
import type { Login, OAuthClient } from "../../store/credentials_format.ts";
import { type Account, commandFor } from "./account.ts";
import type { Authority } from "./discovery.ts";
import { fetchFor } from "./requests.ts";

/** The declared client; else the stored registration while it fits; else a new one. */
export async function chooseClient(
  account: Account,
  { issuer, metadata, scope }: Authority,
  redirectUri: string,
  previous?: Login,
): Promise<OAuthClient> {
  const { name, auth: { clientId, clientSecret } = {} } = account.upstream;
  if (clientId) {
    if (clientSecret && previous?.client?.client_id === clientId && previous.issuer !== issuer) {
      throw new Failure({
        code: "other-issuer",
        message: `"${name}" now names another authorization server than the one that knows its client secret`,
        remedy: `If that is expected, first run: ${commandFor(account, "auth", name, "--logout")}`,
      });
    }
    return { client_id: clientId };
  }
  if (previous?.issuer === issuer && previous.client && fits(previous.client, redirectUri, scope)) {
    return previous.client;
  }
  if (metadata && !metadata.registration_endpoint) {
    throw new Failure({
      code: "no-client",
      message: `the authorization server of "${name}" does not let clients register themselves`,
      remedy: "Register one there for http://127.0.0.1:PORT/callback, then set auth.clientId and auth.callbackPort.",
    });
  }

  const methods = metadata?.token_endpoint_auth_methods_supported ?? ["none"];
  const registered = await registerClient(issuer, {
    metadata,
    scope,
    fetchFn: fetchFor(account),
    clientMetadata: {
      client_name: "AgentBridge",
      application_type: "native",
      redirect_uris: [redirectUri],
      grant_types: ["authorization_code", "refresh_token"],
      response_types: ["code"],
      token_endpoint_auth_method: ["none", "client_secret_basic", "client_secret_post"].find((method) =>
        methods.includes(method)
      ),
    },
  });
  const { client_id, client_secret, client_secret_expires_at, token_endpoint_auth_method } = registered;
  const granted = { redirect_uris: [redirectUri], scope: registered.scope };
  return { client_id, client_secret, client_secret_expires_at, token_endpoint_auth_method, ...granted };
}

/** Servers should allow any loopback port, but many compare the whole address. */
function fits(client: OAuthClient, redirectUri: string, scope?: string): boolean {
  const hasExpired = !!client.client_secret_expires_at && client.client_secret_expires_at * 1000 <= Date.now();
  const isTooNarrow = client.scope !== undefined && isStrictScopeSuperset(scope, client.scope);
  return !!client.redirect_uris?.includes(redirectUri) && !hasExpired && !isTooNarrow;
}
