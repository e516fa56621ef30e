import type { Json } from "../model/json.ts";
import type { Change } from "./change.ts";
import { type Draft, spellValue, type Style } from "./draft.ts";
import { markEscapedBraces, spellEscapedBraces } from "./json_template.ts";
import { type Item, scanList, type Source } from "./list_scan.ts";
import { isBlank, isLineBreak, skipTrivia } from "./scan.ts";
import { applySplices, indentAt, lineEndOf } from "./splice.ts";
import { editObject } from "./value_edit.ts";

/** Makes a change in valid JSON or JSONC that has no byte order mark. */
export function editJson(text: string, { before, after }: Change, { template }: { template: boolean }): string {
  const source: Source = { text, unescape: (quoted) => JSON.parse(template ? markEscapedBraces(quoted) : quoted) };
  const open = skipTrivia(text, 0);
  if (open === text.length) {
    const style = styleOf(text, [], template);
    const root = spellValue(style, after, "");
    return text === "" || isLineBreak(text.at(-1)) ? text + root + style.lineEnd : text + style.lineEnd + root;
  }
  const root = scanList(source, open);
  const draft: Draft = { ...source, style: styleOf(text, root.items, template), splices: [] };
  editObject(draft, root, before, after, indentAt(text, open) ?? "");
  return applySplices(text, draft.splices);
}

/** Learns the file's habits from its top-level members. */
function styleOf(text: string, members: Item[], template: boolean): Style {
  const spell = (value: Json): string => template ? spellEscapedBraces(JSON.stringify(value)) : JSON.stringify(value);
  const gap = members.length === 0 || isBlank(text[members[0].valueStart - 1]) ? " " : "";
  const step = members.values().map(({ start }) => indentAt(text, start)).find(Boolean) ?? "  ";
  return {
    lineEnd: lineEndOf(text),
    step,
    assign: `:${gap}`,
    gap,
    padding: "",
    wraps: true,
    key: spell,
    scalar: spell,
  };
}
