// Tells plainly harmless literals from those that may be credentials. In doubt, a literal is suspect.

const SECRET_NAME = /key|token|secret|passw|passphrase|auth(?!or(?!iz))|cred|cookie|session|bearer|signature|private/i;
const SHORT_SECRET_NAME = /(^|[^a-z])(pass|pwd?|pat|pin|dsn|jwt|sig|otp)($|[^a-z])/i;
const SECRET_VALUE = /^(sk|pk|rk|gh[pousr]|github_pat|glpat|xox[a-z]|hf)[-_]|^(AKIA|AIza|eyJ)|^-p\S{3}/;
const ASSIGNMENT = /^(-{0,2}[A-Za-z][\w.-]*)(=|: ?(?!\/))(.*)$/s;
/** Within one value, as in `--env=MODE=fast`. */
const MOST_ASSIGNMENTS = 20;
export const AUTH_SCHEME = /^(Bearer|Basic|Token) /i;
/** Stands in for a variable while the literals around it are judged. */
export const HOLE = "agbvariable";

// Functions, because building a pattern with Unicode classes would slow the start of every sync.
const isPath = (value: string): boolean => /^(~|\.{1,2}|[A-Za-z]:)?[\\/][\p{L}\p{N}_@.,()\\/ ~-]*$/u.test(value);
const isPlain = (value: string): boolean => /^[\p{L}\p{N}_@.,:/\\^~*-]*$/u.test(value);

export function isSecretName(name: string): boolean {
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
export function isHarmless(written: string, name = "", depth = 0): boolean {
  // macOS writes an accent as a mark of its own.
  const value = written.normalize();
  if (value === "" || value.replace(AUTH_SCHEME, "") === HOLE) return true;
  if (isSecretName(name) || SECRET_VALUE.test(value) || (name === "-p" && !/^[\d:]+$/.test(value))) return false;
  if (isPath(value)) return true;
  const assignment = ASSIGNMENT.exec(value);
  if (assignment && assignment[2] !== ":") {
    const [, key, , rest] = assignment;
    return depth < MOST_ASSIGNMENTS && isWordy(key) && isHarmless(rest, key, depth + 1);
  }
  if (value.includes("://")) return isHarmlessAddress(value);
  if (assignment && (isSecretName(assignment[1]) || value.includes("@"))) return false;
  const namesVariable = /^(-e|--env)$/.test(name) && /^[A-Z_]+$/.test(value);
  const announcesItself = !namesVariable && !/^-|\//.test(value) && /secret|token|passw/i.test(value);
  return isPlain(value) && !announcesItself && isWordy(value);
}
