// Adds items to a list and cuts items out, minding commas, comments and white space. Cutting undoes adding exactly.

import { type Addition, type Draft, spellItem } from "./draft.ts";
import type { Item, List } from "./list_scan.ts";
import { isLineBreak, skipBlanks, skipToLineEnd } from "./scan.ts";
import { backOverBlanks, backOverLineEnd, indentAt, insertion, joinRanges, type Range, withSpacing } from "./splice.ts";

/** Whether appended items follow one that stays, and whether the list ends in a comma. */
interface Ending {
  follows: boolean;
  hasTrailingComma: boolean;
}

/** Cuts out `removed` and puts `added` last. `indent` is that of the list's own item, if that starts a line. */
export function editList(draft: Draft, list: List, removed: Set<Item>, added: Addition[], indent?: string): void {
  if (removed.size === 0 && added.length === 0) return;
  const { items } = list;
  const lastKept = items.findLast((item) => !removed.has(item));
  if (!lastKept && isBare(draft.text, list)) {
    if (added.length === 0) return empty(draft, list);
    if (items.length === 0) return fill(draft, list, added, indent);
  }
  const hasTrailingComma = items.at(-1)?.comma !== undefined;
  const cuts: Range[] = [];
  for (const item of items) {
    if (removed.has(item)) cuts.push(item);
    const losesComma = removed.has(item) || (item === lastKept && added.length === 0 && !hasTrailingComma);
    if (losesComma && item.comma !== undefined) cuts.push({ start: item.comma, end: item.comma + 1 });
  }
  for (const cut of joinRanges(cuts, (left, right) => skipBlanks(draft.text, left.end) === right.start)) {
    draft.splices.push(withSpacing(draft.text, cut));
  }
  if (added.length === 0) return;
  if (lastKept && lastKept.comma === undefined) draft.splices.push(insertion(lastKept.end, ","));
  append(draft, list, added, { follows: lastKept !== undefined, hasTrailingComma });
}

/** Puts `added` before the item at `index`, and before any comment lines above that. */
export function insertItems({ text, style, splices }: Draft, list: List, index: number, added: Addition[]): void {
  const { start } = list.items[index];
  const indent = indentAt(text, start);
  const items = added.map((addition) => `${spellItem(style, addition, indent)},`);
  if (indent === undefined) splices.push(insertion(start, items.join(style.gap) + style.gap));
  else {
    const at = skipToLineEnd(text, endOfItem(list, index - 1));
    splices.push(insertion(at, items.map((item) => style.lineEnd + indent + item).join("")));
  }
}

function append(draft: Draft, list: List, added: Addition[], { follows, hasTrailingComma }: Ending): void {
  const { text, style } = draft;
  const closeIndent = indentAt(text, list.close);
  let at = backOverBlanks(text, list.close);
  let indent: string | undefined;
  if (closeIndent !== undefined) {
    at = endOfLastLine(text, list);
    const model = list.items.findLast((item) => indentAt(text, item.start) !== undefined);
    indent = model ? indentAt(text, model.start) : closeIndent + style.step;
  }
  const spelled = added.map((addition, index) => {
    const gap = follows || index > 0 ? style.gap : "";
    return (indent === undefined ? gap : style.lineEnd + indent) + spellItem(style, addition, indent);
  });
  draft.splices.push(insertion(at, spelled.join(",") + (hasTrailingComma ? "," : "")));
}

/** Fills a list that holds only white space, all of which stays for `empty` to find. */
function fill({ text, style, splices }: Draft, list: List, added: Addition[], indent?: string): void {
  const closeIndent = indentAt(text, list.close);
  const outer = closeIndent ?? (style.wraps ? indent : undefined);
  if (outer === undefined) {
    const padding = paddingOf(text, list, style.padding);
    const items = added.map((addition) => spellItem(style, addition));
    splices.push(insertion(list.open + 1, padding + items.join(`,${style.gap}`) + padding));
  } else {
    const inner = outer + style.step;
    const lines = added.map((addition) => style.lineEnd + inner + spellItem(style, addition, inner)).join(",");
    if (closeIndent === undefined) splices.push(insertion(list.close, lines + style.lineEnd + outer));
    else splices.push(insertion(list.close - closeIndent.length, lines + style.lineEnd));
  }
}

/** The inverse of `fill`. */
function empty({ text, style, splices }: Draft, list: List): void {
  const first = list.items[0].start;
  const closeIndent = indentAt(text, list.close);
  if (closeIndent === undefined) {
    const end = endOfItem(list, list.items.length - 1) + paddingOf(text, list, style.padding).length;
    splices.push({ start: list.open + 1, end: Math.min(end, list.close) });
  } else {
    const start = backOverLineEnd(text, backOverBlanks(text, first));
    splices.push({ start, end: list.close - (isLineBreak(text[start - 1]) ? closeIndent.length : 0) });
  }
}

function paddingOf(text: string, list: List, padding: string): string {
  return text[list.open] === "{" ? padding : "";
}

/** True when no comment lies between the items. */
function isBare(text: string, { open, close, items }: List): boolean {
  return [...items, { start: close }].every(({ start }, index) =>
    !/[#/]/.test(text.slice(items[index - 1]?.end ?? open, start))
  );
}

/** The offset after an item and its comma; for index -1, after the opening bracket. */
function endOfItem({ open, items }: List, index: number): number {
  if (index < 0) return open + 1;
  const { comma, end } = items[index];
  return comma === undefined ? end : comma + 1;
}

/** The end of the last line that holds anything, in a list whose closing bracket starts a line. */
function endOfLastLine(text: string, list: List): number {
  let at = list.close;
  while (/[ \t\r\n]/.test(text[at - 1])) at--;
  return skipBlanks(text, at);
}
