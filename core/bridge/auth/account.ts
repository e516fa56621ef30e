// One server's share of the credential store.

import { sha256 } from "../../formats/sha256.ts";
import { shellWord } from "../../formats/shell.ts";
import type { UpstreamConfig } from "../../model/bridge.ts";
import { expandText } from "../../model/expansion.ts";
import { httpUrl } from "../../model/http.ts";
import { Failure } from "../../model/problem.ts";
import { formatText, type Text } from "../../model/server.ts";
import type { CredentialStore } from "../../store/credentials.ts";
import { type Credentials, type Login, ownedBy, type Owner } from "../../store/credentials_format.ts";
import { openWorkspace, toPortable, type Workspace } from "../../store/workspace.ts";

/** How the server was found, which the commands in remedies repeat. */
export interface AccountOptions {
  profile?: string;
  target?: string;
  /** Nothing may be written, so no login can be refreshed. */
  dryRun?: boolean;
}

/** A server, and where its credentials are. */
export interface Account extends AccountOptions {
  workspace: Workspace;
  upstream: UpstreamConfig;
  store: CredentialStore;
  owner: Owner;
}

/** Throws a `Failure` if the server's address cannot be worked out. */
export function openAccount(
  workspace: Workspace,
  upstream: UpstreamConfig,
  store: CredentialStore,
  options: AccountOptions = {},
): Account {
  const { profile, target, dryRun } = options;
  const owner = { server: upstream.name, boundTo: bindingOf(workspace, upstream) };
  return { workspace, upstream, store, owner, profile, target, dryRun };
}

/** For a program, its variables count too: one of them may name a host or load code. */
function bindingOf(workspace: Workspace, upstream: UpstreamConfig): string {
  const { server } = upstream;
  if (server.transport !== "stdio") return addressOf({ workspace, upstream }).origin;
  const portable = (path: Text = []): string => toPortable(workspace, formatText(path));
  const env = Object.keys(server.env).sort().map((name) => [name, formatText(server.env[name])]);
  return `command:${
    sha256(JSON.stringify([portable(server.command), server.args.map(formatText), portable(server.cwd), env]))
  }`;
}

/** A remote server's address, with its variables filled in. */
export function addressOf({ workspace, upstream: { name, server } }: Pick<Account, "workspace" | "upstream">): URL {
  const url = server.transport === "stdio" ? null : httpUrl(expandText(workspace.environment.vars, name, server.url));
  if (url) return url;
  throw new Failure({ code: "bad-address", message: `"${name}" has no http or https address` });
}

/** The stored value of one of the server's secrets. */
export function findSecret({ secrets }: Credentials, owner: Owner, name: string): string | undefined {
  return secrets.filter(ownedBy(owner)).find((secret) => secret.name === name)?.value;
}

/** The server's login, which may have no tokens. */
export function findLogin({ logins }: Credentials, owner: Owner): Login | undefined {
  return logins.find(ownedBy(owner));
}

/** Changes the server's stored login, if it has one. */
export function changeLogin({ store, owner }: Account, fields: Partial<Login>): Promise<void> {
  return store.update((credentials) => void Object.assign(findLogin(credentials, owner) ?? {}, fields));
}

/** The values of these secrets. If any is missing, the `Failure` names every one that is. */
export function requireSecrets(account: Account, credentials: Credentials, names: string[]): string[] {
  const { owner } = account;
  const values = names.map((name) => findSecret(credentials, owner, name));
  const problems = [...new Set(names.filter((_, index) => values[index] === undefined))].map((name) => {
    const isElsewhere = credentials.secrets.some((secret) => secret.server === owner.server && secret.name === name);
    const state = isElsewhere ? "was stored for another address or command" : "is not stored";
    const remedy = `Run: ${commandFor(account, "secret", "set", owner.server, name)}`;
    return { code: "no-secret", message: `the secret "${name}" of "${owner.server}" ${state}`, remedy };
  });
  if (problems.length > 0) throw new Failure(problems);
  return values as string[];
}

/** Says what is wrong with the login, as in `needsLogin(account, "has no login")`, and how to log in. */
export function needsLogin(account: Account, state: string): Failure {
  const { server } = account.owner;
  const remedy = `Run: ${commandFor(account, "auth", server)}`;
  return new Failure({ code: "no-login", message: `"${server}" ${state}`, remedy });
}

/** An `agb mcp` command that finds this same server from any terminal. */
export function commandFor(
  { workspace: { environment, manifest }, profile, target }: Account,
  ...words: string[]
): string {
  const isUsual = manifest === openWorkspace({ ...environment, vars: {}, folderVars: {} }).manifest;
  return [
    ...["agb", "mcp", ...words],
    ...profile ? ["--profile", profile] : [],
    ...target ? ["--target", target] : [],
    ...isUsual ? [] : ["--config", manifest],
  ].map(shellWord).join(" ");
}
