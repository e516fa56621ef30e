/** Quotes a word, if it needs that, for a command that the user may paste into their shell. */
export function shellWord(word: string): string {
  if (/^[\w@%+=:,./-]+$/.test(word)) return word;
  if (Deno.build.os !== "windows") return `'${word.replaceAll("'", "'\\''")}'`;
  // cmd knows only double quotes, but inside those it and PowerShell act on some signs.
  return /[$`"%!\u201c-\u201e]/.test(word) ? `'${word.replace(/['\u2018-\u201b]/g, "$&$&")}'` : `"${word}"`;
}
