// What the commands for secrets and for logins have in common.

import { type Account, openAccount } from "../bridge/auth/account.ts";
import { type AskPassphrase, type CredentialStore, openCredentialStore } from "../store/credentials.ts";
import { ownedBy, type Owner } from "../store/credentials_format.ts";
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

/** The store, and whether changes to it are to be made. */
export function openStore(
  { workspace }: Session,
  { dryRun, askPassphrase }: CredentialOptions,
): { store: CredentialStore; applied: boolean } {
  return { store: openCredentialStore(workspace, askPassphrase), applied: !dryRun && !isDryRunForced(workspace) };
}

/** A server by name, with its share of the store. */
export async function findAccount(session: Session, server: string, options: CredentialOptions): Promise<Account> {
  const { profile, target } = options;
  const { upstream } = await findUpstream(session, server, { profile, target });
  const { store, applied } = openStore(session, options);
  return openAccount(session.workspace, upstream, store, { profile, target, dryRun: !applied });
}

/** A test for what a server name covers: with a profile its server there, and otherwise all that was stored under it. */
export async function coveredBy(
  session: Session,
  server: string,
  options: CredentialOptions,
): Promise<(owner: Owner) => boolean> {
  if (!options.profile) return (owner) => owner.server === server;
  return ownedBy((await findAccount(session, server, options)).owner);
}
