import { assertSecureTokenEndpoint, selectClientAuthMethod } from "@modelcontextprotocol/client";
import type { CredentialStore } from "../../store/credentials.ts";
import { type Login, type OAuthClient, ownedBy, type Owner } from "../../store/credentials_format.ts";
import { type Account, findLogin } from "./account.ts";
import type { Fetch } from "./bearer.ts";
import { clientOf, fetchFor, patientFetch, reasonOf } from "./requests.ts";

/**
 * Forgets a login and its registration, and revokes its tokens. Gives the reason if they could not be revoked.
 * `account` is its server, while the manifest has that.
 */
export async function logOut(store: CredentialStore, owner: Owner, account?: Account): Promise<string | undefined> {
  using _lock = await store.lockLogin(owner);
  const before = await store.read();
  const login = findLogin(before, owner);
  await store.update((credentials) => {
    credentials.logins = credentials.logins.filter((other) => !ownedBy(owner)(other));
  });
  if (!login?.tokens) return undefined;
  if (!login.revocationEndpoint) return "the authorization server offers no revocation";
  const tokens = Object.entries({ refresh_token: login.tokens.refresh, access_token: login.tokens.access });
  const fetch = account && ownedBy(account.owner)(login) ? fetchFor(account) : patientFetch;
  const failures: string[] = [];
  for (const [hint, token] of tokens) {
    if (token) {
      await revoke(fetch, login, clientOf(before, login), token, hint).catch((error) => failures.push(reasonOf(error)));
    }
  }
  return failures[0];
}

/** RFC 7009, which the SDK lacks. */
async function revoke(fetch: Fetch, login: Login, client: OAuthClient, token: string, hint: string): Promise<void> {
  const { client_id, client_secret = "" } = client;
  const method = selectClientAuthMethod(client, login.authMethods);
  const isBasic = method === "client_secret_basic";
  const response = await fetch(assertSecureTokenEndpoint(login.revocationEndpoint!), {
    method: "POST",
    redirect: "manual",
    headers: isBasic ? { authorization: `Basic ${btoa(`${client_id}:${client_secret}`)}` } : {},
    body: new URLSearchParams({
      token,
      token_type_hint: hint,
      ...!isBasic && { client_id },
      ...method === "client_secret_post" && { client_secret },
    }),
  });
  await response.body?.cancel();
  if (!response.ok) throw new Error(`the authorization server answered HTTP ${response.status}`);
}
