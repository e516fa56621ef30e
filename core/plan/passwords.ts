// A password may be any word, so it is found by its label, and let through only when it is plainly something else.
// The patterns are inside functions, since most syncs pull nothing.

export interface Password {
  value: string;
  index: number;
}

/** What stands where a password would, or makes a sentence of it. */
const COMMON_WORDS = `
  my new old db user name here value key token test dummy fake sample foo bar change me changeme default
  str string text bytes bool boolean number any true false null nil none undefined required optional empty blank unset
  hidden a an the is are be to of for in on from with by as at if or and not no never it this that you your use see ask
  must enter when
`;

export function passwordsIn(text: string): Password[] {
  const pattern = [
    /(?:pass(?:word|wd|phrase)|_pass|[_ ;]pwd)/,
    // What it is for.
    /(?: (?:for|of|to|on)(?: [\w.@-]{1,40}){1,4}?| \([^()\n]{1,40}\))?["'`*_]{0,2}/,
    /([ \t\xa0]{0,20}(?::=|=>|[:=](?![:=]))| is:?(?= )|(?<=--password) (?=[^ -]))/,
    /(?:\*\*|__)?[ \t\xa0]{0,20}(?=(.{1,200}))/,
  ].map(({ source }) => source).join("");
  const labelled = text.matchAll(new RegExp(pattern, "gi"))
    .map(({ 1: sign, 2: rest, index }) => ({ value: valueIn(rest, sign), index }));
  const inAddresses = text.matchAll(/:\/\/[\w.%-]{0,64}:([^\s/@]{1,200})@[\w[]/g)
    .map(({ 1: value, index }) => ({ value, index }));
  return [...labelled, ...inAddresses].filter(({ value }) => value.length >= 4 && !isPlaceholder(value));
}

/** The literal at the start of `rest`, which follows a label and its `sign`. Empty for code and prose. */
function valueIn(rest: string, sign: string): string {
  const quoted = /^(["'`]|\*\*)(?![\s,;.)])(.*?)\1/.exec(rest)?.[2];
  if (quoted !== undefined) {
    return isCode(quoted) || / pass(word|phrase)|^pass(word|phrase) /i.test(quoted) ? "" : quoted;
  }
  const [, word = "", after = ""] = /^([^\s"'`]+?)((?:[.,;:)\]}|*]*(?:[\s"'`]|$)).*)/.exec(rest) ?? [];
  if (isCode(word) || /^[A-Za-z_]\w*[[<]|^[!&*@\\-]\D*$|^[a-z]+(_[a-z]+|[A-Z][a-z]+)+$/.test(word)) return "";
  if (/\d|[A-Za-z][!#$%&*+@^]/.test(word)) return word;
  // What is left looks like words. They count in a shell's assignment, and when they are all that the line says.
  const isSetting = sign === "=" && /^([\s;`]|$)/.test(after);
  const line = isSetting ? word : (word + after).replace(/\s+([#(|]|for ).*|[.`]?\s*$/, "");
  if (!/^[A-Za-z][A-Za-z\xc0-\u024f -]*$/.test(line) || isProse(line.split(" "))) return "";
  return isSetting || sign === ":" || (sign.startsWith(" is") && /^[A-Z][a-z]+$/.test(line)) ? line : "";
}

/** A member, a call, a path or an address. */
function isCode(value: string): boolean {
  return /^[A-Za-z_]\w*(\??\.[A-Za-z_#]|\(|::|->)|^(~|\.{0,2})\/|^\w+:\/\//.test(value);
}

/** Three or more unrelated words are a passphrase. */
function isProse(words: string[]): boolean {
  return words.length === 2 || words.some(isCommonWord);
}

function isPlaceholder(value: string): boolean {
  const variable = /^(\$[A-Za-z_]+|\$\d|%\w+%|(%\w\W?)+|[A-Z]+(_[A-Z\d]+)+)$|^[<[{(]|\$[{(]|\{\w*\}|\{\{|\$env:/;
  const filler = /^(.)\1*$|^[^a-z\d]*$|xxx|\*\*\*|\.\.\.|\u2026|example|placeholder|redacted|^your/i;
  const term = /^(1password|base64|sha-?\d+|md5|utf-?8|aes-?\d+|argon2(id)?|pbkdf2|\d+-\d+)(-[a-z]+)?$/i;
  return [variable, filler, term].some((pattern) => pattern.test(value)) ||
    value.split(/[ _-]|(?<=[a-z])(?=[A-Z])/).every(isCommonWord);
}

function isCommonWord(word: string): boolean {
  return /^(my|new|old|some|top|super)?(pass(word|wd|phrase)?|pwd|secret)s?$/i.test(word) ||
    COMMON_WORDS.split(/\s/).includes(word.toLowerCase());
}
