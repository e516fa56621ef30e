// Keeping a login alive. With rotating tokens, a second use of one refresh token ends it.

import {
  computeScopeUnion,
  extractWWWAuthenticateParams,
  OAuthError,
  refreshAuthorization,
} from "@modelcontextprotocol/client";
import { Failure } from "../../model/problem.ts";
import type { Login, OAuthClient, Tokens } from "../../store/credentials_format.ts";
import { type Account, changeLogin, commandFor, findLogin, needsLogin, requireSecrets } from "./account.ts";
import { clientOf, fetchFor, isForgotten, reasonOf, toStored } from "./requests.ts";

/** Replaces `stale` in the store, unless another process has done so. Only a definite refusal ends the login. */
export async function refreshLogin(account: Account, stale: Tokens): Promise<void> {
  const { store, owner } = account;
  if (account.dryRun) throw notRefreshed(account, "AGB_DRY_RUN is set");
  using _lock = await store.lockLogin(owner);
  const credentials = await store.read();
  const login = findLogin(credentials, owner);
  if (login?.tokens?.access !== stale.access || login.tokens.obtainedAt !== stale.obtainedAt) return;
  if (!stale.refresh) throw needsLogin(account, "has a login that has expired");
  if (login.clientSecretName) requireSecrets(account, credentials, [login.clientSecretName]);

  // The old token is spent only once it is known that the new one can be stored.
  await changeLogin(account, {});
  await changeLogin(account, await askForTokens(account, login, clientOf(credentials, login)));
}

async function askForTokens(account: Account, login: Login, client: OAuthClient): Promise<Partial<Login>> {
  const { issuer, tokenEndpoint, authMethods, resource } = login;
  const askedAt = Date.now();
  try {
    const answer = await refreshAuthorization(issuer, {
      metadata: {
        issuer,
        token_endpoint: tokenEndpoint,
        token_endpoint_auth_methods_supported: authMethods,
        // Required by the type, and not used for a refresh.
        authorization_endpoint: issuer,
        response_types_supported: [],
      },
      clientInformation: client,
      refreshToken: login.tokens!.refresh!,
      resource,
      fetchFn: fetchFor(account),
    });
    return { tokens: toStored(answer, askedAt) };
  } catch (error) {
    if (error instanceof OAuthError && error.code === "invalid_grant") return { tokens: undefined };
    if (isForgotten(client, error)) return { tokens: undefined, client: undefined };
    throw notRefreshed(account, reasonOf(error));
  }
}

function notRefreshed(account: Account, reason: string): Failure {
  const { server } = account.owner;
  return new Failure({
    code: "not-refreshed",
    message: `the login of "${server}" could not be refreshed: ${reason}`,
    remedy: `It is kept, so try again. If this lasts, run: ${commandFor(account, "auth", server)}`,
  });
}

/** Whether `response` demands more scopes. If so, the next login will ask for them. */
export async function noteDemandedScope(account: Account, response: Response): Promise<boolean> {
  const { error, scope } = extractWWWAuthenticateParams(response);
  if (error !== "insufficient_scope") return false;
  const noted = findLogin(await account.store.read(), account.owner)?.demandedScope;
  const demandedScope = computeScopeUnion(noted, scope);
  if (demandedScope !== noted && !account.dryRun) await changeLogin(account, { demandedScope });
  return true;
}
