// Secrets and logins: private or else encrypted, replaced in one step, and changed by one process at a time.

import { dirname, join } from "@std/path";
import { hash } from "../formats/hash.ts";
import { lockFile } from "../host/locks.ts";
import { ensurePrivateFolder, PRIVATE_FILE, replaceFile } from "../host/write.ts";
import { PASSPHRASE_VARIABLE } from "../model/bridge.ts";
import { valueOf } from "../model/expansion.ts";
import { Failure } from "../model/problem.ts";
import { deriveKey, type Key, seal, type Sealed, unseal } from "./credentials_cipher.ts";
import { type Credentials, type Owner, readStoreFile, STORE_VERSION, storePath } from "./credentials_format.ts";
import { keepsFilesPrivate } from "./credentials_privacy.ts";
import type { Workspace } from "./workspace.ts";

/** Asks the user for the passphrase. `isNew` means that the store is about to be encrypted with it. */
export type AskPassphrase = (isNew: boolean) => Promise<string>;

/** A workspace's credentials. Every method throws a `Failure` if the store is damaged, too new or locked. */
export interface CredentialStore {
  /** What is on the disk now. */
  read(): Promise<Credentials>;
  /** Rereads, changes and replaces the store, under its lock. */
  update(change: (credentials: Credentials) => void): Promise<void>;
  /** A lock for longer work on one login, which holds up no other server. */
  lockLogin(owner: Owner): Promise<Disposable>;
}

/** Touches the disk only when a method is called. */
export function openCredentialStore(workspace: Workspace, ask?: AskPassphrase): CredentialStore {
  const path = storePath(workspace);
  const folder = dirname(path);
  let passphrase = valueOf(workspace.environment.vars, PASSPHRASE_VARIABLE);
  // Deriving a key is slow on purpose, and a bridge reads the store for every request.
  let derived: { salt?: string; key: Promise<Key> } | undefined;
  let decrypted: { data: string; text: string } | undefined;

  async function keyFor(sealed?: Sealed): Promise<Key> {
    passphrase ||= await ask?.(!sealed) ?? "";
    if (!passphrase) {
      const message = sealed ? "it is encrypted" : "this drive cannot keep it private, so it must be encrypted";
      const remedy = `Set ${PASSPHRASE_VARIABLE} to ${sealed ? "its" : "a new"} passphrase, then try again.`;
      throw new Failure({ code: "no-passphrase", where: path, message, remedy });
    }
    if (!derived || derived.salt !== sealed?.salt) derived = { salt: sealed?.salt, key: deriveKey(passphrase, sealed) };
    const entry = derived;
    const key = await entry.key;
    entry.salt = key.salt;
    return key;
  }

  async function load(): Promise<{ credentials: Credentials; key?: Key }> {
    const file = readStoreFile(path) ?? { secrets: [], logins: [] };
    if (!("encrypted" in file)) return { credentials: { secrets: file.secrets, logins: file.logins } };
    const { encrypted } = file;
    const key = await keyFor(encrypted);
    const text = decrypted?.data === encrypted.data ? decrypted.text : await unseal(key, encrypted);
    if (text === undefined) {
      const remedy =
        `Check ${PASSPHRASE_VARIABLE}, or what you typed. If it is lost, delete this file and start again.`;
      throw new Failure({ code: "wrong-passphrase", where: path, message: "the passphrase is wrong", remedy });
    }
    decrypted = { data: encrypted.data, text };
    return { credentials: JSON.parse(text), key };
  }

  function lock(name: string): Promise<Disposable> {
    ensurePrivateFolder(folder);
    return lockFile(join(folder, name));
  }

  return {
    read: async () => (await load()).credentials,
    async update(change) {
      // A store that cannot be opened is refused before anything is made, and nobody waits on a prompt.
      await load();
      using _lock = await lock("lock");
      const { credentials, key: used } = await load();
      const key = used ?? (keepsFilesPrivate(workspace, folder) ? undefined : await keyFor());
      change(credentials);
      const content = key ? { encrypted: await seal(key, JSON.stringify(credentials)) } : credentials;
      const text = `${JSON.stringify({ version: STORE_VERSION, ...content }, null, 2)}\n`;
      replaceFile(path, `${path}.new`, text, { mode: PRIVATE_FILE });
    },
    lockLogin: ({ server, boundTo }) => lock(`lock-${hash(`${server}\n${boundTo}`)}`),
  };
}
