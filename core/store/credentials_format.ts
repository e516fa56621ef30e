// What the credential store holds, and its file.

import { join } from "@std/path";
import { isObject } from "../model/json.ts";
import { Failure } from "../model/problem.ts";
import { isSealed, type Sealed } from "./credentials_cipher.ts";
import { readStored } from "./stored_json.ts";
import type { Workspace } from "./workspace.ts";

/** Whom a credential is for. */
export interface Owner {
  server: string;
  /** The server's origin, or a fingerprint of its command. The credential goes nowhere else. */
  boundTo: string;
}

/** A value that `{ "secret": NAME }` stands for. */
export interface Secret extends Owner {
  name: string;
  value: string;
}

/** An OAuth client, under the names of RFC 7591. */
export interface OAuthClient {
  client_id: string;
  client_secret?: string;
  client_secret_expires_at?: number;
  token_endpoint_auth_method?: string;
  /** Only a client that agb registered has these. */
  redirect_uris?: string[];
  scope?: string;
}

/** Times are in milliseconds since 1970. */
export interface Tokens {
  access: string;
  refresh?: string;
  obtainedAt: number;
  expiresAt?: number;
}

/** All that refreshing and revoking need, so that no later discovery can send a token elsewhere. */
export interface Login extends Owner {
  issuer: string;
  tokenEndpoint: string;
  revocationEndpoint?: string;
  authMethods: string[];
  resource?: string;
  /** Missing once the authorization server has forgotten it. */
  client?: OAuthClient;
  /** The stored secret of a client that was registered beforehand. */
  clientSecretName?: string;
  scope?: string;
  /** What the server has demanded since. The next login asks for it too. */
  demandedScope?: string;
  /** Missing once the authorization server has ended the login. */
  tokens?: Tokens;
}

/** The whole store. */
export interface Credentials {
  secrets: Secret[];
  logins: Login[];
}

/** The file holds the credentials either as they are or encrypted. */
export type StoreFile = { version: number } & ({ encrypted: Sealed } | Credentials);

export const STORE_VERSION = 1;

/** The store's file, in a folder that also holds its locks. */
export function storePath({ dir }: Workspace): string {
  return join(dir, "credentials", "store.json");
}

/** Reads the file without decrypting it. A damaged or newer one is refused. */
export function readStoreFile(path: string): StoreFile | undefined {
  const remedy = "Restore it from a backup, or delete it and store the secrets and logins again.";
  const file = readStored<StoreFile>(path, STORE_VERSION, remedy);
  const isList = (value: unknown): boolean => Array.isArray(value) && value.every(isObject);
  if (!file || ("encrypted" in file ? isSealed(file.encrypted) : isList(file.secrets) && isList(file.logins))) {
    return file;
  }
  throw new Failure({ code: "damaged", where: path, message: "it is damaged", remedy });
}

/** A test for the credentials of `owner`. */
export function ownedBy({ server, boundTo }: Owner): (credential: Owner) => boolean {
  return (credential) => credential.server === server && credential.boundTo === boundTo;
}
