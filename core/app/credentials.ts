// Storing secrets and logins for the bridge. Nothing here returns a value that is stored.

import { type Account, findLogin, openAccount } from "../bridge/auth/account.ts";
import type { Invite } from "../bridge/auth/login.ts";
import { type AuthStatus, modeOf, secretNamesOf, statusAs, statusOf } from "../bridge/auth/status.ts";
import { usesCredentials } from "../model/bridge.ts";
import { Failure } from "../model/problem.ts";
import { type AskPassphrase, type CredentialStore, openCredentialStore } from "../store/credentials.ts";
import { ownedBy, type Owner, type Secret } from "../store/credentials_format.ts";
import { type BridgeScope, findUpstream } from "./bridge_config.ts";
import type { Session } from "./session.ts";
import { isDryRunForced } from "./transact.ts";

export interface CredentialOptions extends BridgeScope {
  dryRun?: boolean;
  /** Missing when nobody is there to answer. */
  askPassphrase?: AskPassphrase;
}

/** How a change went. Only a dry run leaves it unapplied. */
export interface Done {
  applied: boolean;
  warnings: string[];
}

/** `in_use` is false for one that the server, as it is declared now, would not get. */
export interface SecretRow {
  server: string;
  name: string;
  bound_to: string;
  in_use: boolean;
}

function open(
  { workspace }: Session,
  { dryRun, askPassphrase }: CredentialOptions,
): { store: CredentialStore; applied: boolean } {
  return { store: openCredentialStore(workspace, askPassphrase), applied: !dryRun && !isDryRunForced(workspace) };
}

async function findAccount(session: Session, server: string, options: CredentialOptions): Promise<Account> {
  const { profile, target } = options;
  const { upstream } = await findUpstream(session, server, { profile, target });
  const { store, applied } = open(session, options);
  return openAccount(session.workspace, upstream, store, { profile, target, dryRun: !applied });
}

/** A test for what a server name covers: with a profile its server there, and otherwise all that was stored under it. */
async function coveredBy(
  session: Session,
  server: string,
  options: CredentialOptions,
): Promise<(owner: Owner) => boolean> {
  if (!options.profile) return (owner) => owner.server === server;
  return ownedBy((await findAccount(session, server, options)).owner);
}

/** Stores a secret. `readValue` is called once the server is found and the store is open. */
export async function setSecret(
  session: Session,
  { server, name, readValue }: { server: string; name: string; readValue(): Promise<string> },
  options: CredentialOptions,
): Promise<Done> {
  const { store, owner, upstream, dryRun } = await findAccount(session, server, options);
  await store.read();
  const value = await readValue();
  const flaw = !value
    ? "is empty"
    : value.includes("\0")
    ? "holds a NUL character"
    : upstream.server.transport !== "stdio" && /[^\t -~\xa0-\xff]/.test(value) &&
      "holds a line break or another character that a header cannot carry";
  if (flaw) throw new Failure({ code: "bad-secret", message: `the value ${flaw}, so nothing was stored` });
  if (!dryRun) {
    await store.update((credentials) => {
      const others = credentials.secrets.filter((secret) => !ownedBy(owner)(secret) || secret.name !== name);
      credentials.secrets = [...others, { ...owner, name, value }];
    });
  }
  const isUsed = secretNamesOf(upstream).includes(name);
  return { applied: !dryRun, warnings: isUsed ? [] : [`"${server}" does not refer to { "secret": "${name}" } yet.`] };
}

/** The stored secrets, of one server or of all. */
export async function listSecrets(
  session: Session,
  server: string | undefined,
  options: CredentialOptions,
): Promise<SecretRow[]> {
  const { secrets } = await open(session, options).store.read();
  const listed = secrets.filter((secret) => server === undefined || secret.server === server);
  // A misspelt name should not pass for a server without secrets.
  if (server !== undefined && listed.length === 0) await findUpstream(session, server, options);
  const rows: SecretRow[] = [];
  for (const [server, own] of Map.groupBy(listed, ({ server }) => server)) {
    const account = await findAccount(session, server, options).catch((error) => {
      if (!(error instanceof Failure)) throw error;
    });
    for (const { name, boundTo } of own) {
      const in_use = account?.owner.boundTo === boundTo && secretNamesOf(account.upstream).includes(name);
      rows.push({ server, name, bound_to: boundTo, in_use });
    }
  }
  return rows.sort((a, b) => a.server.localeCompare(b.server) || a.name.localeCompare(b.name));
}

/** Deletes a secret, even one whose server has left the manifest. */
export async function deleteSecret(
  session: Session,
  { server, name }: { server: string; name: string },
  options: CredentialOptions,
): Promise<Done> {
  const { store, applied } = open(session, options);
  const isCovered = await coveredBy(session, server, options);
  const isMeant = (secret: Secret): boolean => isCovered(secret) && secret.name === name;
  if (!(await store.read()).secrets.some(isMeant)) {
    const remedy = "See what is stored: agb mcp secret list";
    throw new Failure({ code: "not-found", message: `"${server}" has no stored secret called "${name}"`, remedy });
  }
  if (applied) {
    await store.update((credentials) => {
      credentials.secrets = credentials.secrets.filter((secret) => !isMeant(secret));
    });
  }
  return { applied, warnings: [] };
}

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
  const { store, applied } = open(session, options);
  const logins = (await store.read()).logins.filter(await coveredBy(session, server, options));
  if (logins.length === 0) await findUpstream(session, server, options);
  const warnings: string[] = [];
  for (const login of applied ? logins : []) {
    const reason = await (await import("../bridge/auth/logout.ts")).logOut(store, login);
    if (reason) warnings.push(`The tokens were forgotten, but not revoked: ${reason}. Revoke them at ${login.issuer}`);
  }
  return { applied, warnings, found: logins.length > 0 };
}
