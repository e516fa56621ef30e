// Logging in to the bridge's servers, and out. Nothing here returns a token.

import { findLogin } from "../bridge/auth/account.ts";
import type { Invite } from "../bridge/auth/login.ts";
import { type AuthStatus, modeOf, statusAs, statusOf } from "../bridge/auth/status.ts";
import { usesCredentials } from "../model/bridge.ts";
import { Failure } from "../model/problem.ts";
import { findUpstream } from "./bridge_config.ts";
import { coveredBy, type CredentialOptions, type Done, findAccount, openStore } from "./credentials.ts";
import type { Session } from "./session.ts";

/** The state of a server's credentials, and the scopes that its login asked for. */
export async function authStatus(
  session: Session,
  server: string,
  options: CredentialOptions,
): Promise<AuthStatus & { scopes: string[] }> {
  const account = await findAccount(session, server, options);
  if (!usesCredentials(account.upstream)) return { ...statusAs(account.upstream, "not_required"), scopes: [] };
  const credentials = await account.store.read();
  return { ...statusOf(account, credentials), scopes: findLogin(credentials, account.owner)?.scope?.split(" ") ?? [] };
}

/** Logs in to an OAuth server. */
export async function logIn(
  session: Session,
  { server, invite }: { server: string; invite: Invite },
  options: CredentialOptions,
): Promise<Done> {
  const account = await findAccount(session, server, options);
  if (modeOf(account.upstream) !== "oauth") {
    const remedy = 'Give it "auth": { "mode": "oauth" }, or store a key with: agb mcp secret set';
    throw new Failure({ code: "no-oauth", message: `"${server}" does not use OAuth`, remedy });
  }
  if (!account.dryRun) await (await import("../bridge/auth/login.ts")).logIn(account, invite);
  return { applied: !account.dryRun, warnings: [] };
}

/** Revokes and forgets a login, even one whose server has left the manifest. `found` is false if there was none. */
export async function logOut(
  session: Session,
  server: string,
  options: CredentialOptions,
): Promise<Done & { found: boolean }> {
  const { store, applied } = openStore(session, options);
  const logins = (await store.read()).logins.filter(await coveredBy(session, server, options));
  if (logins.length === 0) await findUpstream(session, server, options);
  const account = await findAccount(session, server, options).catch(() => undefined);
  const warnings: string[] = [];
  for (const login of applied ? logins : []) {
    const reason = await (await import("../bridge/auth/logout.ts")).logOut(store, login, account);
    if (reason) warnings.push(`The tokens were forgotten, but not revoked: ${reason}. Revoke them at ${login.issuer}`);
  }
  return { applied, warnings, found: logins.length > 0 };
}
