// Finding and masking what may be a credential, in servers and in prose.

import { AUTH_SCHEME, HOLE, isHarmless, isSecretName } from "./harmless.ts";
import { mapValues } from "./json.ts";
import { formatText, type Server, type Text } from "./server.ts";

/** A value of a server that may be a credential. */
export interface Suspect {
  field: "command" | "args" | "env" | "cwd" | "url" | "headers";
  /** The variable, header or flag that it stands under, if any. */
  name: string;
  /** The harmless start of the value, such as `Bearer ` or `--token=`. */
  prefix: string;
  value: Text;
}

/** Rebuilds a server with each suspect value replaced. */
export function replaceSuspects(server: Server, replace: (suspect: Suspect) => Text): Server {
  const visit = (field: Suspect["field"], value: Text, under = ""): Text => {
    const shape = value.map((piece) => typeof piece === "string" ? piece : HOLE).join("");
    const defaults = value.map((piece) => typeof piece === "string" || isHarmless(piece.default ?? "", piece.env));
    if (isHarmless(shape, under) && defaults.every(Boolean)) return value;
    const flag = field === "args" && !isSecretName(under) ? /^(-{0,2}[A-Za-z_][A-Za-z_-]*)=(?=[^=])/.exec(shape) : null;
    const prefix = flag?.[0] ?? AUTH_SCHEME.exec(shape)?.[0] ?? "";
    return replace({ field, name: flag?.[1] ?? under, prefix, value });
  };
  if (server.transport !== "stdio") {
    const headers = mapValues(server.headers, (value, name) => visit("headers", value, name));
    return { ...server, url: visit("url", server.url), headers };
  }
  const flagBefore = (index: number): string => {
    const previous = formatText(server.args[index - 1] ?? []);
    return /^-[A-Za-z_-]+$/.test(previous) && !formatText(server.args[index]).startsWith("--") ? previous : "";
  };
  return {
    ...server,
    command: visit("command", server.command),
    args: server.args.map((value, index) => visit("args", value, flagBefore(index))),
    env: mapValues(server.env, (value, name) => visit("env", value, name)),
    ...(server.cwd && { cwd: visit("cwd", server.cwd) }),
  };
}

/** The suspect values of `server`, leaving out those that `known` already holds. */
export function suspectsOf(server: Server, known?: Server): Suspect[] {
  const old = new Set(known && suspectsOf(known).map(({ value }) => formatText(value)));
  const found: Suspect[] = [];
  replaceSuspects(server, (suspect) => {
    if (!old.has(formatText(suspect.value))) found.push(suspect);
    return suspect.value;
  });
  return found;
}

/** Says where the suspects are, without their values. */
export function describeSuspects(suspects: Suspect[]): string {
  return [...new Set(suspects.map(({ field, name }) => name ? `${field} ${name}` : field))].join(", ");
}

export const MASK = "•••";

/** With `onlyNamed`, a value is masked only where its name says that it is a credential. */
export function maskServer(server: Server, onlyNamed = false): Server {
  return replaceSuspects(server, ({ prefix, name, value, field }) => {
    // Text with spaces could be a script, and variables say what would be read.
    const isOpaque = value.length === 1 && typeof value[0] === "string" &&
      !/[\s$`;|]/.test(value[0].slice(prefix.length));
    return !onlyNamed || (isOpaque && isSecretName(name) && field !== "command") ? [prefix + MASK] : value;
  });
}

/** Masks the words of a line of prose that are not plainly harmless, or that follow a name like "token:". */
export function maskProse(line: string): string {
  return replaceSuspectWords(line, () => MASK);
}

const WORD = /[^\s"'`<>()[\]{}|;!?#]+/g;
/** A word such as `token:`, `**Key:**`, `Bearer` or `--token`, which names the next. */
const LABEL = /[:=][*_]*$|^bearer$|^--/i;
const EVERYDAY_WORD = /^\W+$|^[A-Za-z][a-z]{0,13}[.,:]?$/;

/** Replaces the words that `maskProse` masks. `isNamed` tells those that follow a name like "token:". */
export function replaceSuspectWords(text: string, replace: (word: string, isNamed: boolean) => string): string {
  let [name, label, quotedUntil] = ["", "", 0];
  return text.replace(WORD, (word, offset: number) => {
    const isQuoted = offset < quotedUntil;
    const isNamed = isQuoted || isSecretName(label);
    const isKept = !isQuoted && (EVERYDAY_WORD.test(word) && !isNamed || isHarmless(word, label));
    // Punctuation after a quotation mark means that the mark closed the label, as in "`--token`, then".
    if (isNamed && !isQuoted && /\w/.test(word)) quotedUntil = endOfQuotation(text, offset);
    // In `token = x`, the sign is a word of its own.
    const previous = word === ":" || word === "=" ? name + word : name = word;
    label = LABEL.test(previous) ? previous : "";
    return isKept ? word : replace(word, isNamed);
  });
}

/** A passphrase has several words. Gives where a literal that is quoted from `start` ends on its line, or 0. */
function endOfQuotation(text: string, start: number): number {
  const quote = text[start - 1];
  if (quote !== '"' && quote !== "'" && quote !== "`") return 0;
  const end = text.indexOf(quote, start);
  return end < 0 || /\n|\$[{(]/.test(text.slice(start, end)) ? 0 : end;
}
