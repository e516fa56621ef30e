import { ESCAPED_BRACE } from "../model/adapter.ts";

// An escaped backslash is matched too, so that its second half cannot start an escape.
const SPELLED_BRACE = /\\\\|\\u007[bB](?=env:|file:)/g;
const MARKED_BRACE = new RegExp(`${ESCAPED_BRACE}(?=env:|file:)`, "g");
const MARK = `\\u${ESCAPED_BRACE.charCodeAt(0).toString(16)}`;

/** Respells each brace that starts no replacement so that it parses as `ESCAPED_BRACE`. No offset moves. */
export function markEscapedBraces(text: string): string {
  return text.replace(SPELLED_BRACE, (escape) => escape === "\\\\" ? escape : MARK);
}

/** The inverse, for new JSON text. */
export function spellEscapedBraces(json: string): string {
  return json.replace(MARKED_BRACE, "\\u007b");
}
