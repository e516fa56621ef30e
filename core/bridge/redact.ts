import type { Environment } from "../host/environment.ts";
import { isWithheld, valueOf } from "../model/expansion.ts";
import type { Json } from "../model/json.ts";
import { MASK } from "../model/secrets.ts";

/** Masking anything shorter would garble every message and hide nothing. */
const SHORTEST_SECRET = 4;
const { isRawJSON } = JSON as unknown as { isRawJSON(value: unknown): boolean };

/** Strikes the secrets of all servers from what is shown. One server may well print another's variable. */
export class Redactor {
  #sources: (() => readonly string[])[] = [];
  #seen: (readonly string[])[] = [];
  #pattern?: RegExp;

  /** `source` is asked at each use, and gives a new array when its values have changed. */
  track(source: () => readonly string[]): void {
    this.#sources.push(source);
  }

  text(text: string): string {
    const pattern = this.#current();
    return pattern ? text.replace(pattern, MASK) : text;
  }

  /** A copy of a JSON value, with keys and strings redacted. */
  json<T>(value: T): T {
    const pattern = this.#current();
    function clean(part: Json): Json {
      if (typeof part === "string") return part.replace(pattern!, MASK);
      if (typeof part !== "object" || part === null || isRawJSON(part)) return part;
      if (Array.isArray(part)) return part.map(clean);
      return Object.fromEntries(Object.entries(part).map(([key, member]) => [clean(key), clean(member)]));
    }
    return pattern ? clean(value as Json) as T : value;
  }

  #current(): RegExp | undefined {
    const lists = this.#sources.map((source) => source());
    if (lists.every((list, index) => list === this.#seen[index])) return this.#pattern;
    this.#seen = lists;
    const secrets = lists.flat().flatMap(formsOf).flatMap(spellingsOf);
    const longestFirst = [...new Set(secrets)].sort((a, b) => b.length - a.length).map(RegExp.escape);
    return this.#pattern = secrets.length > 0 ? new RegExp(longestFirst.join("|"), "g") : undefined;
  }
}

function inJson(text: string): string {
  return JSON.stringify(text).slice(1, -1);
}

/** A server may quote a value without its scheme, or inside JSON, and logs come line by line. */
function formsOf(secret: string): string[] {
  const parts = [
    secret,
    secret.replace(/^(Bearer|Basic|Token) +/i, ""),
    ...secret.split("\n").map((line) => line.trim()),
  ];
  return parts.filter(({ length }) => length >= SHORTEST_SECRET).flatMap((part) => [part.toWellFormed(), inJson(part)]);
}

/** It may then put that into JSON again, into an address, or into Base64. */
function spellingsOf(text: string): string[] {
  const inQuery = new URLSearchParams({ "": text }).toString().slice(1);
  const inBase64 = new TextEncoder().encode(text).toBase64({ omitPadding: true });
  return [text, inJson(text), encodeURIComponent(text), encodeURI(text), inQuery, inBase64];
}

/** A redactor that starts with the bridge's own secrets. */
export function redactorFor({ vars }: Environment): Redactor {
  const redactor = new Redactor();
  const own = Object.keys(vars).filter(isWithheld).flatMap((name) => valueOf(vars, name) ?? []);
  redactor.track(() => own);
  return redactor;
}
