// What a connection needs from the credential store. The SDK is loaded only when a login has to be refreshed.

import { type UpstreamConfig, usesCredentials } from "../../model/bridge.ts";
import { Failure } from "../../model/problem.ts";
import { type CredentialStore, openCredentialStore } from "../../store/credentials.ts";
import { type Credentials, ownedBy } from "../../store/credentials_format.ts";
import type { Workspace } from "../../store/workspace.ts";
import { type Account, type AccountOptions, findLogin, openAccount, requireSecrets } from "./account.ts";
import { type AuthProvider, createBearer, type Fetch } from "./bearer.ts";
import { type AuthStatus, modeOf, statusAs, statusOf } from "./status.ts";

export type { AccountOptions, AuthProvider, AuthStatus, Fetch };

/** Each use rereads the store. Whatever is missing is a `Failure` that names the command to run. */
export interface UpstreamCredentials {
  /** The values of `upstream.secrets`, prefixes included: variables for a program, headers for an address. */
  values(): Promise<Record<string, string>>;
  /** For the SDK's HTTP and SSE transports. Only an OAuth server has one. */
  authProvider?: AuthProvider;
  /**
   * For the same transports, as their `fetch`. It sends each request with the secret headers as they are stored now,
   * and only to the server's origin; it also notes which token was refused and which scopes are demanded.
   */
  fetch?: Fetch;
  /** Every value of this server read so far, to strike from what is shown. The array is new after each change. */
  secretValues(): readonly string[];
  /** Never throws a `Failure`, and uses no network. */
  status(): Promise<AuthStatus>;
  /** Await it before exiting: a refresh that is cut short loses a rotated token. */
  settled(): Promise<void>;
}

/** Replaced tokens are remembered for a while, since an answer may still quote one. */
const REMEMBERED_VALUES = 256;

const stores = new WeakMap<Workspace, CredentialStore>();

/** The credentials of one upstream. This call does no I/O, and for a server without credentials none ever does. */
export function credentialsFor(
  workspace: Workspace,
  upstream: UpstreamConfig,
  options: AccountOptions = {},
): UpstreamCredentials {
  if (!stores.has(workspace)) stores.set(workspace, openCredentialStore(workspace));
  const shared = stores.get(workspace)!;
  const references = Object.entries(upstream.secrets ?? {});
  let seen: readonly string[] = [];
  let opened: Account | undefined;
  const account = (): Account => opened ??= openAccount(workspace, upstream, { ...shared, read }, options);

  async function read(): Promise<Credentials> {
    const credentials = await shared.read();
    const { tokens, client } = findLogin(credentials, account().owner) ?? {};
    const secrets = credentials.secrets.filter(ownedBy(account().owner)).map(({ value }) => value);
    const current = [...secrets, tokens?.access, tokens?.refresh, client?.client_secret].flatMap((value) =>
      value || []
    );
    if (current.some((value) => !seen.includes(value))) {
      seen = [...new Set([...current, ...seen])].slice(0, current.length + REMEMBERED_VALUES);
    }
    return credentials;
  }

  async function values(): Promise<Record<string, string>> {
    if (references.length === 0) return {};
    const stored = requireSecrets(account(), await read(), references.map(([, { secret }]) => secret));
    return Object.fromEntries(references.map(([key, { prefix = "" }], index) => [key, prefix + stored[index]]));
  }

  async function status(): Promise<AuthStatus> {
    if (!usesCredentials(upstream)) return statusAs(upstream, "not_required");
    try {
      return statusOf(account(), await read());
    } catch (error) {
      if (!(error instanceof Failure)) throw error;
      return statusAs(upstream, error.problems[0].code.endsWith("-passphrase") ? "locked" : "unreadable");
    }
  }

  const bearer = modeOf(upstream) === "oauth" ? createBearer(account) : undefined;
  const send: Fetch = async (url, init) => {
    if (new URL(url).origin !== account().owner.boundTo) {
      throw new Failure({ code: "other-origin", message: `the credentials of "${upstream.name}" stay at its origin` });
    }
    if (bearer) return bearer.fetch(url, init);
    const headers = new Headers(init?.headers);
    for (const [name, value] of Object.entries(await values())) headers.set(name, value);
    return fetch(url, { redirect: "manual", ...init, headers });
  };

  return {
    values,
    authProvider: bearer?.authProvider,
    fetch: usesCredentials(upstream) && upstream.server.transport !== "stdio" ? send : undefined,
    secretValues: () => seen,
    status,
    settled: async () => await bearer?.settled(),
  };
}
