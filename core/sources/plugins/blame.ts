// Wording a plugin's faults.

import { messageOf, type Problem } from "../../model/problem.ts";

export function blame(file: string, cause: string, position = ""): Problem {
  const argument = /[\s'"$&;()]/.test(file) ? `"${file}"` : file;
  return {
    code: "broken-plugin",
    where: file + position,
    message: `this plugin is broken: ${cause}`,
    remedy: `Correct it, then run: agb plugin check ${argument}`,
  };
}

/** Marks a plugin's address, so that its frames can be found in a stack. */
export const QUERY = "?plugin=";
const POSITION = /\?plugin=[\w-]*(:\d+:\d+)/;

/** `:line:column` of the place in a plugin's file at which an error arose, if that is known. */
export function positionOf(error: unknown): string | undefined {
  return error instanceof Error ? POSITION.exec(`${error.message}\n${error.stack}`)?.[1] : undefined;
}

/** The first line of an error, without the address and the source lines that Deno adds to a syntax error. */
export function causeOf(error: unknown): string {
  // deno-lint-ignore no-control-regex
  return messageOf(error).replace(/\x1b\[[\d;]*m/g, "").split("\n")[0].replace(/ at file:\S+$/, "");
}

const SHORTEST_SECRET = 6;

/** Takes `values`, and any part of one that is not a plain word, out of a plugin's message: they may be credentials. */
export function conceal(message: string, values: string[]): string {
  const secrets = values.filter(({ length }) => length >= SHORTEST_SECRET);
  const isPart = (word: string): boolean =>
    word.length >= SHORTEST_SECRET && !/^[a-z]+$/.test(word) && secrets.some((secret) => secret.includes(word));
  return secrets.reduce((rest, secret) => rest.replaceAll(secret, "…"), message)
    .replace(/[\w+/=-]+/g, (word) => isPart(word) ? "…" : word);
}
