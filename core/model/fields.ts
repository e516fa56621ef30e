// Most agents hold the same six fields and differ only in how they spell a text, so the walk over them is here.

import type { Entry, Unsupported } from "./adapter.ts";
import { fromDialect } from "./claude_dialect.ts";
import { type Field, formatText, type Server, type Text, writeTexts } from "./server.ts";

/** Writes one text as an agent needs it in that field. */
export type Spell = (value: Text, field: Field) => string | Unsupported;

/** Reads one string as an agent does in that field. */
export type Read = (source: string, field: Field) => Text | Unsupported;

export const NO_SSE: Unsupported = { unsupported: "it cannot connect to SSE servers" };
export const NO_DEFAULTS: Unsupported = { unsupported: "it cannot give a variable a default" };
export const RESERVED_NAME: Unsupported = { unsupported: "it keeps this name for its own use" };
export const RUNS_COMMAND: Unsupported = { unsupported: "it gets a value by running a command" };

/** The server's fields under their usual names, without empty ones, or the first refusal of `spell`. */
export function writeFields(server: Server, spell: Spell): { entry: Entry } | Unsupported {
  const entry: Entry = {};
  return writeTexts(server, spell, entry) ?? { entry };
}

/** Checks fields that have their usual names and a `type`, and reads their strings. Undefined ones are absent. */
export function readFields(fields: Partial<Entry>, read: Read): { server: Server } | Unsupported {
  const checked = fromDialect(fields as Entry);
  if ("unsupported" in checked) return checked;
  // formatText undoes the dialect's own reading exactly, which gives `read` the string as it was written.
  const { server } = checked;
  return writeTexts(server, (value, field) => read(formatText(value), field), server) ?? checked;
}

/** Each text of the server, with the field that holds it. */
export function textsByField(server: Server): [Field, Text][] {
  const found: [Field, Text][] = [];
  writeTexts(server, (value, field) => {
    found.push([field, value]);
    return value;
  }, {});
  return found;
}

/** Spells a text for a field in which the agent expands nothing. */
export function spellLiteral(value: Text, field: Field): string | Unsupported {
  return isLiteral(value) ? formatText(value) : { unsupported: `it does not expand variables in "${field}"` };
}

/** Reads a string from a field in which the agent expands nothing. */
export function readLiteral(source: string): Text {
  return source ? [source] : [];
}

/** True when the text refers to no variable. */
export function isLiteral(value: Text): boolean {
  return value.every((piece) => typeof piece === "string");
}

/** True when a literal piece of the text holds a match. */
export function holdsLiteral(value: Text, pattern: RegExp | string): boolean {
  return value.some((piece) => typeof piece === "string" && piece.search(pattern) >= 0);
}

/** True when one of the text's variables has a `:-default`. */
export function hasDefault(value: Text): boolean {
  return value.some((piece) => typeof piece !== "string" && piece.default !== undefined);
}

/** Adds the state of the agent's own off switch to a decoded server. */
export function withSwitch(
  decoded: { server: Server } | Unsupported,
  disabled: boolean,
): { server: Server; disabled?: boolean } | Unsupported {
  return disabled && "server" in decoded ? { ...decoded, disabled } : decoded;
}
