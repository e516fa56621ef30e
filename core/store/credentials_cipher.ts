// AES-256-GCM under a key that PBKDF2 derives from the passphrase.

/** Encrypted text, with all that is needed to decrypt it but the passphrase. Bytes are in base64. */
export interface Sealed {
  iterations: number;
  salt: string;
  iv: string;
  data: string;
}

/** A derived key, and what it was derived with. */
export interface Key extends Pick<Sealed, "iterations" | "salt"> {
  value: CryptoKey;
}

/** OWASP's figure for PBKDF2 with SHA-256. */
const ITERATIONS = 600_000;

const encoder = new TextEncoder();
const random = (length: number): Uint8Array<ArrayBuffer> => crypto.getRandomValues(new Uint8Array(length));

/** The key for something already sealed, or without one a key with a fresh salt. */
export async function deriveKey(passphrase: string, sealed?: Sealed): Promise<Key> {
  const { iterations, salt } = sealed ?? { iterations: ITERATIONS, salt: random(16).toBase64() };
  // Systems differ in how they compose accented letters.
  const bytes = encoder.encode(passphrase.normalize("NFC"));
  const value = await crypto.subtle.deriveKey(
    { name: "PBKDF2", hash: "SHA-256", iterations, salt: Uint8Array.fromBase64(salt) },
    await crypto.subtle.importKey("raw", bytes, "PBKDF2", false, ["deriveKey"]),
    { name: "AES-GCM", length: 256 },
    false,
    ["encrypt", "decrypt"],
  );
  return { iterations, salt, value };
}

/** Encrypts `text`. */
export async function seal({ iterations, salt, value }: Key, text: string): Promise<Sealed> {
  const iv = random(12);
  const data = await crypto.subtle.encrypt({ name: "AES-GCM", iv }, value, encoder.encode(text));
  return { iterations, salt, iv: iv.toBase64(), data: new Uint8Array(data).toBase64() };
}

/** The text, or nothing if the key is wrong or the bytes were changed. */
export async function unseal({ value }: Key, { iv, data }: Sealed): Promise<string | undefined> {
  try {
    const algorithm = { name: "AES-GCM", iv: Uint8Array.fromBase64(iv) };
    return new TextDecoder().decode(await crypto.subtle.decrypt(algorithm, value, Uint8Array.fromBase64(data)));
  } catch {
    return undefined;
  }
}

/** Whether a stored value has the form of `Sealed`. */
export function isSealed(value: unknown): value is Sealed {
  const { iterations = 0, salt, iv, data } = (value ?? {}) as Partial<Sealed>;
  return Number.isInteger(iterations) && iterations > 0 && iterations <= 100 * ITERATIONS &&
    [salt, iv, data].every((text) =>
      typeof text === "string" && text.length % 4 === 0 && /^[a-z0-9+/]+={0,2}$/i.test(text)
    );
}
