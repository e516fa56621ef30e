// Turns one bracketed or scalar value into another, touching only what differs. Serves JSON and inline TOML alike.

import { isObject, type Json, type JsonObject, sameValue, valueAt } from "../model/json.ts";
import { align } from "./align.ts";
import { addedEntries, entriesOf } from "./change.ts";
import { type Addition, type Draft, spellValue } from "./draft.ts";
import { editList, insertItems } from "./list_edit.ts";
import { type Item, type List, scanList } from "./list_scan.ts";
import { indentAt } from "./splice.ts";

/** Gathers the splices that turn the value of `item` from `before` into `after`. */
export function editValue(draft: Draft, item: Item, before: Json, after: Json): void {
  if (before === after) return;
  const indent = indentAt(draft.text, item.start);
  if (isObject(before) && isObject(after)) editObject(draft, scanList(draft, item.valueStart), before, after, indent);
  else if (Array.isArray(before) && Array.isArray(after)) {
    editArray(draft, scanList(draft, item.valueStart), before, after, indent);
  } else if (!sameValue(before, after)) {
    draft.splices.push({ start: item.valueStart, end: item.end, text: spellValue(draft.style, after, indent) });
  }
}

/** As `editValue`, for an object. `indent` is that of its key, if the key starts a line. */
export function editObject(draft: Draft, list: List, before: JsonObject, after: JsonObject, indent?: string): void {
  const removed = new Set<Item>();
  const added: Addition[] = [];

  // `prefix` grows only in TOML, where `a.b = 1, a.c = 2` spreads one object over several items.
  const editMembers = (items: Item[], prefix: string[], before: JsonObject, after: JsonObject): void => {
    for (const [key, group] of Map.groupBy(items, (item) => item.keys[prefix.length])) {
      const old = before[key];
      const wanted = valueAt(after, [key]);
      if (old === wanted) continue;
      const last = group[group.length - 1]; // Of repeated JSON keys, the last one counts.
      if (wanted !== undefined && last.keys.length === prefix.length + 1) editValue(draft, last, old, wanted);
      else if (isObject(old) && isObject(wanted) && entriesOf(wanted).length > 0) {
        editMembers(group, [...prefix, key], old, wanted);
      } else {
        for (const item of group) removed.add(item);
        if (wanted !== undefined) added.push([[...prefix, key], wanted]);
      }
    }
    for (const [key, value] of addedEntries(before, after)) added.push([[...prefix, key], value]);
  };

  editMembers(list.items, [], before, after);
  editList(draft, list, removed, added, indent);
}

function editArray(draft: Draft, list: List, before: Json[], after: Json[], indent?: string): void {
  const { changed, removed, inserted } = align(before, after);
  for (const [index, value] of changed) editValue(draft, list.items[index], before[index], value);
  let appended: Addition[] = [];
  for (const [index, values] of inserted) {
    const added = values.map((value): Addition => [[], value]);
    if (index < before.length) insertItems(draft, list, index, added);
    else appended = added;
  }
  editList(draft, list, new Set(removed.map((index) => list.items[index])), appended, indent);
}
