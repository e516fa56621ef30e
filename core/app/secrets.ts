// Storing secrets for the bridge. Nothing here returns a value that is stored.

import { secretNamesOf } from "../bridge/auth/status.ts";
import { Failure } from "../model/problem.ts";
import { ownedBy, type Secret } from "../store/credentials_format.ts";
import { findUpstream } from "./bridge_config.ts";
import { coveredBy, type CredentialOptions, type Done, findAccount, openStore } from "./credentials.ts";
import type { Session } from "./session.ts";

/** `in_use` is false for one that the server, as it is declared now, would not get. */
export interface SecretRow {
  server: string;
  name: string;
  bound_to: string;
  in_use: boolean;
}

/** Refuses a value, without quoting it. */
export function badSecret(flaw: string): Failure {
  return new Failure({ code: "bad-secret", message: `the value ${flaw}, so nothing was stored` });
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
  if (flaw) throw badSecret(flaw);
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
  const { secrets } = await openStore(session, options).store.read();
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
  const { store, applied } = openStore(session, options);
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
