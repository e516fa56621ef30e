// Tells plainly harmless literals from those that may be credentials. In doubt, a literal is suspect.

import { mapValues } from "./json.ts";
import { formatText, type Server, type Text } from "./server.ts";

const SECRET_NAME = /key|token|secret|passw|passphrase|auth(?!or(?!iz))|cred|cookie|session|bearer|signature|private/i;
const SHORT_SECRET_NAME = /(^|[^a-z])(pass|pwd?|pat|pin|dsn|jwt|sig|otp)($|[^a-z])/i;
const SECRET_VALUE = /^(sk|pk|rk|gh[pousr]|github_pat|glpat|xox[a-z]|hf)[-_]|^(AKIA|AIza|eyJ)|^-p\S{3}/;
const ASSIGNMENT = /^(-{0,2}[A-Za-z][\w.-]*)(=|: ?(?!\/))(.*)$/s;
const AUTH_SCHEME = /^(Bearer|Basic|Token) /i;
/** Stands in for a variable while the literals around it are judged. */
const HOLE = "agbvariable";

// Functions, because building a pattern with Unicode classes would slow the start of every sync.
const isPath = (value: string): boolean => /^(~|\.{1,2}|[A-Za-z]:)?[\\/][\p{L}\p{N}_@.,()\\/ ~-]*$/u.test(value);
const isPlain = (value: string): boolean => /^[\p{L}\p{N}_@.,:/\\^~*-]*$/u.test(value);

function isSecretName(name: string): boolean {
  return SECRET_NAME.test(name) || SHORT_SECRET_NAME.test(name);
}

/** True when every part reads as a word or a small number, such as `server`, `python3` or `8080`. */
function isWordy(value: string): boolean {
  return value.split(/[^\p{L}\p{N}]+/u).every((part) =>
    /^\d{0,8}$/.test(part) ||
    (part.length <= 20 && !/[^aeiouy\d]{7}/i.test(part) &&
      /^(\p{Lu}{1,12}|\p{Lu}?\p{Ll}*(\p{Lu}\p{Ll}{2,}){0,3})(\d{1,4}\p{Ll}{0,3})?$/u.test(part))
  );
}

function isHarmlessAddress(address: string): boolean {
  const url = URL.parse(address);
  if (!url || url.username || url.password || url.hash) return false;
  return [...url.searchParams.values()].every((value) => value === HOLE) && isWordy(`${url.hostname}${url.pathname}`);
}

/** Whether `value`, found under `name`, is a number, word, flag, path, package or plain address. */
export function isHarmless(written: string, name = ""): boolean {
  // macOS writes an accent as a mark of its own.
  const value = written.normalize();
  if (value === "" || value.replace(AUTH_SCHEME, "") === HOLE) return true;
  if (isSecretName(name) || SECRET_VALUE.test(value) || (name === "-p" && !/^[\d:]+$/.test(value))) return false;
  if (isPath(value)) return true;
  const assignment = ASSIGNMENT.exec(value);
  if (assignment && assignment[2] !== ":") return isWordy(assignment[1]) && isHarmless(assignment[3], assignment[1]);
  if (value.includes("://")) return isHarmlessAddress(value);
  if (assignment && (isSecretName(assignment[1]) || value.includes("@"))) return false;
  const namesVariable = /^(-e|--env)$/.test(name) && /^[A-Z_]+$/.test(value);
  const announcesItself = !namesVariable && !/^-|\//.test(value) && /secret|token|passw/i.test(value);
  return isPlain(value) && !announcesItself && isWordy(value);
}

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

/** Replaces the words that `maskProse` masks. `isNamed` tells those that follow a name like "token:". */
export function replaceSuspectWords(line: string, replace: (word: string, isNamed: boolean) => string): string {
  let previous = "";
  return line.replace(/[^\s"'`<>()[\]{}|;!?#]+/g, (word) => {
    const under = /[:=][*_]*$|^bearer$|^--/i.test(previous) ? previous : "";
    if (word !== ":" && word !== "=") previous = "";
    previous += word;
    return /^\W+$|^[A-Za-z][a-z]{0,13}[.,:]?$/.test(word) && !isSecretName(under) || isHarmless(word, under)
      ? word
      : replace(word, isSecretName(under));
  });
}
