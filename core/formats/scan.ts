// Finds where tokens end, without building values. One set of rules serves JSONC and TOML, because the
// comments and quotes of each can appear in valid text of the other only inside a string or a comment.

export const BOM = "\uFEFF";

const LINE_BREAK = /[\r\n]/g;
const BARE_VALUE = /[^\s,\]}#/]*(?: \d[^\s,\]}#/]*)?/y; // A TOML date and time may be joined by a space.

/** The text after its byte order mark, if it has one. */
export function withoutBom(text: string): string {
  return text.startsWith(BOM) ? text.slice(1) : text;
}

/** True for a space or a tab. */
export function isBlank(char: string | undefined): boolean {
  return char === " " || char === "\t";
}

/** True for either half of a line end. */
export function isLineBreak(char: string | undefined): boolean {
  return char === "\n" || char === "\r";
}

/** The offset after any spaces and tabs. */
export function skipBlanks(text: string, at: number): number {
  while (isBlank(text[at])) at++;
  return at;
}

/** The offset after any blanks and comments: that of a line break, a token or the end of the text. */
export function skipToLineEnd(text: string, at: number): number {
  for (;;) {
    at = skipBlanks(text, at);
    if (text[at] !== "#" && text[at] !== "/") return at;
    at = endOfComment(text, at);
  }
}

/** The offset after any white space and comments. */
export function skipTrivia(text: string, at: number): number {
  while (isLineBreak(text[at = skipToLineEnd(text, at)])) at++;
  return at;
}

/** The offset after the value that starts at `start`. */
export function endOfValue(text: string, start: number): number {
  const first = text[start];
  if (first === '"' || first === "'") return endOfString(text, start);
  if (first === "{" || first === "[") return scanBrackets(text, start, Infinity).end;
  BARE_VALUE.lastIndex = start;
  BARE_VALUE.test(text);
  return BARE_VALUE.lastIndex;
}

/** The offset after the string whose opening quote is at `start`. */
export function endOfString(text: string, start: number): number {
  const quote = text[start];
  const isMultiline = text[start + 1] === quote && text[start + 2] === quote;
  const fence = isMultiline ? quote.repeat(3) : quote;
  let end = text.indexOf(fence, start + fence.length);
  while (end >= 0 && quote === '"' && isEscaped(text, end)) end = text.indexOf(fence, end + 1);
  if (end < 0) return text.length;
  end += fence.length;
  while (isMultiline && text[end] === quote) end++;
  return end;
}

/** Runs to just after the bracket that closes the one at `start`, or stops at the first one deeper than `limit`. */
export function scanBrackets(text: string, start: number, limit: number): { end: number; tooDeep: boolean } {
  let depth = 0;
  // Every character of a large file passes through here, hence the character codes.
  for (let at = start; at < text.length; at++) {
    const code = text.charCodeAt(at);
    if (code <= 0x20) continue;
    if (code === 0x22 /* " */ || code === 0x27 /* ' */) at = endOfString(text, at) - 1;
    else if (code === 0x23 /* # */ || code === 0x2f /* / */) at = endOfComment(text, at) - 1;
    else if (code === 0x7b /* { */ || code === 0x5b /* [ */) {
      if (++depth > limit) return { end: at, tooDeep: true };
    } else if (code === 0x7d /* } */ || code === 0x5d /* ] */) {
      if (--depth === 0) return { end: at + 1, tooDeep: false };
    }
  }
  return { end: text.length, tooDeep: false };
}

function endOfComment(text: string, start: number): number {
  if (text.startsWith("/*", start)) {
    const close = text.indexOf("*/", start + 2);
    return close < 0 ? text.length : close + 2;
  }
  LINE_BREAK.lastIndex = start;
  return LINE_BREAK.test(text) ? LINE_BREAK.lastIndex - 1 : text.length;
}

function isEscaped(text: string, at: number): boolean {
  let first = at;
  while (text.charCodeAt(first - 1) === 0x5c /* \ */) first--;
  return (at - first) % 2 === 1;
}
