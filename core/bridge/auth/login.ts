// The authorization code flow with PKCE. The stored login is replaced only once the new one is complete.

import {
  exchangeAuthorization,
  startAuthorization,
  validateAuthorizationResponseIssuer,
} from "@modelcontextprotocol/client";
import { within } from "../../host/timing.ts";
import { httpUrl } from "../../model/http.ts";
import { Failure } from "../../model/problem.ts";
import { type Login, ownedBy } from "../../store/credentials_format.ts";
import { type Account, changeLogin, commandFor, findLogin, needsLogin, requireSecrets } from "./account.ts";
import { type Callback, listenForCallback } from "./callback.ts";
import { chooseClient } from "./client.ts";
import { type Authority, discover } from "./discovery.ts";
import { clientOf, fetchFor, isForgotten, reasonOf, toStored } from "./requests.ts";
import { secretNamesOf } from "./status.ts";

/** Gets the user to `url`. `offer` takes the address where the browser ended up, if it cannot reach this machine. */
export type Invite = (invitation: { url: URL; scope?: string; offer: Callback["offer"] }) => Promise<void>;

const PATIENCE_MINUTES = 10;

/** Logs in, and stores the result. */
export async function logIn(account: Account, invite: Invite): Promise<void> {
  const { store, owner, upstream } = account;
  requireSecrets(account, await store.read(), secretNamesOf(upstream));
  // A store that cannot be written should say so before the user has been to the browser.
  await store.update(() => {});
  const login = await authorize(account, invite).catch((error) => {
    if (error instanceof Failure) throw error;
    throw new Failure({ code: "login-failed", message: `cannot log in to "${upstream.name}": ${reasonOf(error)}` });
  });
  using _lock = await store.lockLogin(owner);
  await store.update((credentials) => {
    credentials.logins = [...credentials.logins.filter((other) => !ownedBy(owner)(other)), login];
  });
}

async function authorize(account: Account, invite: Invite): Promise<Login> {
  const { store, owner, upstream: { auth } } = account;
  const credentials = await store.read();
  const previous = findLogin(credentials, owner);
  const authority = await discover(account, previous);
  const { issuer, metadata, tokenEndpoint, revocationEndpoint, resource, scope } = authority;

  const [registeredUri] = previous?.client?.redirect_uris ?? [];
  const preferred = registeredUri ? Number(new URL(registeredUri).port) : undefined;
  await using callback = listenForCallback({ fixed: auth?.callbackPort, preferred });
  const { redirectUri, state, offer } = callback;
  const login: Login = {
    ...owner,
    issuer,
    tokenEndpoint,
    revocationEndpoint,
    authMethods: metadata?.token_endpoint_auth_methods_supported ?? [],
    resource,
    client: await chooseClient(account, authority, redirectUri, previous),
    clientSecretName: auth?.clientId && auth.clientSecret?.secret,
    scope,
    demandedScope: previous?.issuer === issuer ? previous.demandedScope : undefined,
  };

  const request = { metadata, clientInformation: clientOf(credentials, login), resource };
  const { authorizationUrl: url, codeVerifier } = await startAuthorization(issuer, {
    ...request,
    redirectUrl: redirectUri,
    scope,
    state,
  });
  if (!httpUrl(url)) throw new Error("its login page is not at an http or https address");
  await invite({ url, scope, offer });
  const grant = readGrant(await awaitAnswer(account, callback), authority);
  const askedAt = Date.now();
  const tokens = await exchangeAuthorization(issuer, {
    ...request,
    ...grant,
    codeVerifier,
    redirectUri,
    fetchFn: fetchFor(account),
  }).catch(async (error) => {
    if (login.client !== previous?.client || !isForgotten(login.client!, error)) throw error;
    await changeLogin(account, { client: undefined, tokens: undefined });
    throw needsLogin(account, "no longer knows agb's registration, so the next login will register again");
  });
  return { ...login, tokens: toStored(tokens, askedAt) };
}

async function awaitAnswer(account: Account, callback: Callback): Promise<URLSearchParams> {
  const answer = await within(PATIENCE_MINUTES * 60_000, callback.answer);
  if (answer) return answer;
  const logout = commandFor(account, "auth", account.owner.server, "--logout");
  const message = `no answer came from the browser within ${PATIENCE_MINUTES} minutes`;
  const remedy = `Try again. If the page called the client unknown, first run: ${logout}`;
  throw new Failure({ code: "no-answer", message, remedy });
}

/** Nothing in the answer is believed, not even an error, unless it comes from the right issuer. */
function readGrant(answer: URLSearchParams, { metadata }: Authority): { authorizationCode: string; iss?: string } {
  const iss = answer.get("iss") ?? undefined;
  const issParameterSupported = metadata?.authorization_response_iss_parameter_supported === true;
  validateAuthorizationResponseIssuer({ iss, expectedIssuer: metadata?.issuer, issParameterSupported });
  const authorizationCode = answer.get("code");
  if (authorizationCode) return { authorizationCode, iss };
  const reason = [answer.get("error") ?? "no code", answer.get("error_description")].filter(Boolean).join(": ");
  throw new Error(`the authorization server answered ${reason.slice(0, 300)}`);
}
