import { lineAndColumn } from "./failures.ts";
import { type Item, scanList } from "./list_scan.ts";
import { skipTrivia, withoutBom } from "./scan.ts";

// One file's problems are reported together, so each of its lists is scanned once.
let latest = { text: "", lists: new Map<number, Map<string, Item>>() };

/** "line:column" of a key or list element in a valid JSONC text, or of its nearest parent that exists. */
export function positionOf(text: string, path: readonly (string | number)[]): string {
  const body = withoutBom(text);
  const root = skipTrivia(body, 0);
  let place = { start: root, valueStart: root };
  for (const step of path) {
    const item = itemsAt(body, place.valueStart)?.get(String(step));
    if (!item) break;
    place = item;
  }
  return lineAndColumn(body, place.start);
}

function itemsAt(text: string, open: number): Map<string, Item> | undefined {
  if (text[open] !== "{" && text[open] !== "[") return undefined;
  if (latest.text !== text) latest = { text, lists: new Map() };
  if (!latest.lists.has(open)) {
    const { items } = scanList({ text, unescape: JSON.parse }, open);
    latest.lists.set(open, new Map(items.map((item, index) => [item.keys[0] ?? String(index), item])));
  }
  return latest.lists.get(open);
}
