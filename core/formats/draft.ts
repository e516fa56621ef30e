import { isObject, type Json } from "../model/json.ts";
import { entriesOf } from "./change.ts";
import type { Source } from "./list_scan.ts";
import type { Splice } from "./splice.ts";

/** How one file spells what is added to it. */
export interface Style {
  lineEnd: string;
  /** One level of indentation. */
  step: string;
  /** What goes between a key and its value. */
  assign: string;
  /** What follows a comma within a line. */
  gap: string;
  /** What goes just inside braces that share a line. */
  padding: string;
  /** New objects and arrays may take several lines. */
  wraps: boolean;
  key(name: string): string;
  scalar(value: Json): string;
}

/** A text and the splices gathered for it so far. */
export interface Draft extends Source {
  style: Style;
  splices: Splice[];
}

/** A value to add, under a key of any number of parts. */
export type Addition = [keys: readonly string[], value: Json];

/** Spells a key and its value, or a bare element. Without an `indent`, it takes one line. */
export function spellItem(style: Style, [keys, value]: Addition, indent?: string): string {
  return (keys.length > 0 ? keys.map(style.key).join(".") + style.assign : "") + spellValue(style, value, indent);
}

/** Spells a value that starts on a line with this `indent`. Without one, it takes one line. */
export function spellValue(style: Style, value: Json, indent?: string): string {
  if (!Array.isArray(value) && !isObject(value)) return style.scalar(value);
  const inner = style.wraps && indent !== undefined ? indent + style.step : undefined;
  const [open, close, padding] = Array.isArray(value) ? ["[", "]", ""] : ["{", "}", style.padding];
  const items = Array.isArray(value)
    ? value.map((element) => spellValue(style, element, inner))
    : entriesOf(value).map(([key, member]) => spellItem(style, [[key], member], inner));
  if (items.length === 0) return open + close;
  if (inner === undefined) return open + padding + items.join(`,${style.gap}`) + padding + close;
  return open + items.map((item) => style.lineEnd + inner + item).join(",") + style.lineEnd + indent + close;
}
