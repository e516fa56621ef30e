import { isObject, type Json, type JsonObject, valueAt } from "../model/json.ts";
import { align } from "./align.ts";
import { addedEntries, type Change, type Edit, entriesOf } from "./change.ts";
import { type Draft, spellItem } from "./draft.ts";
import { skipToLineEnd } from "./scan.ts";
import { applySplices, backOverLineEnd, indentAt, insertion, lineEndOf, type Range, type Splice } from "./splice.ts";
import { type Cut, cutLines, endOfParagraph } from "./toml_lines.ts";
import { scanToml, type Statement, tomlSource } from "./toml_scan.ts";
import { commentLine, isTableArray, tableLines, tomlStyle } from "./toml_spell.ts";
import { editValue } from "./value_edit.ts";

interface TomlDraft extends Draft {
  parents: Change["parents"];
  /** The comment lines for a new table, by its path as JSON. */
  markers: Map<string, string[]>;
  cuts: Cut[];
  /** Kept apart, because at one offset keys must come first, then tables, then the tables that end the file. */
  tables: Splice[];
  lastTables: Splice[];
}

/** A table, with every statement that defines it or anything inside it. */
interface Table {
  path: string[];
  statements: Statement[];
}

type Member = [key: string, value: Json];

/** Makes a change in valid TOML that has no byte order mark. The edits supply their markers. */
export function editToml(original: string, change: Change, edits: readonly Edit[], file: string): string {
  const lineEnd = lineEndOf(original);
  const text = lineEnd + original; // So that the first line is no special case.
  const marked = edits.filter((edit) => edit.markers);
  const draft: TomlDraft = {
    ...tomlSource(text),
    style: tomlStyle(lineEnd, file),
    parents: change.parents,
    markers: new Map(marked.map((edit) => [JSON.stringify(edit.path), markerLines(edit)])),
    splices: [],
    cuts: [],
    tables: [],
    lastTables: [],
  };
  const { statements, comments } = scanToml(draft);
  editTable(draft, { path: [], statements }, change.before, change.after);
  cutMarkers(draft, comments, marked, change);
  const result = applySplices(text, [draft.splices, draft.tables, draft.lastTables, cutLines(text, draft.cuts)].flat());
  // A table that comes to be first has no use for the empty line above it.
  return result.replace(/^(?:[#[]|$)/.test(original) ? /^[\r\n]+/ : /^\r?\n/, "");
}

function editTable(draft: TomlDraft, table: Table, before: JsonObject, after: JsonObject): void {
  const depth = table.path.length;
  const added: Member[] = [];
  const members = table.statements.filter(({ path }) => path.length > depth);
  for (const [key, statements] of Map.groupBy(members, ({ path }) => path[depth])) {
    const wanted = valueAt(after, [key]);
    if (before[key] === wanted) continue;
    if (wanted !== undefined && editInPlace(draft, { path: [...table.path, key], statements }, before[key], wanted)) {
      continue;
    }
    cutStatements(draft, statements);
    if (wanted !== undefined) added.push([key, wanted]);
  }
  const keys = appendTables(draft, table.path, after, [...added, ...addedEntries(before, after)]);
  if (keys.length > 0) addKeys(draft, table, keys);
}

/** False when the member's present spelling cannot hold the new value. */
function editInPlace(draft: TomlDraft, member: Table, before: Json, after: Json): boolean {
  const own = member.statements.find(({ path }) => path.length === member.path.length);
  if (own && !own.isHeader) editValue(draft, own, before, after);
  else if (Array.isArray(before) && isTableArray(after)) editTableArray(draft, member, before, after);
  // A table with no header vanishes when emptied, which only a parent may do.
  else if (isObject(before) && isObject(after) && (own || draft.parents.has(after) || entriesOf(after).length > 0)) {
    editTable(draft, member, before, after);
  } else return false;
  return true;
}

function editTableArray(draft: TomlDraft, { path, statements }: Table, before: Json[], after: Json[]): void {
  const elements: Statement[][] = [];
  for (const statement of statements) {
    if (statement.path.length === path.length) elements.push([]);
    elements[elements.length - 1].push(statement);
  }
  const { changed, removed, inserted } = align(before, after);
  for (const [index, value] of changed) {
    editTable(draft, { path, statements: elements[index] }, before[index] as JsonObject, value as JsonObject);
  }
  for (const index of removed) cutStatements(draft, elements[index]);
  for (const [index, values] of inserted) {
    const previousEnd = elements[index - 1]?.at(-1)?.end ?? statements[0].previousEnd;
    insertTable(draft, previousEnd, tableLines(draft.style, path, values as JsonObject[]));
  }
}

/** Adds `key = value` lines after the table's last one, with a dotted key or a new header where it needs that. */
function addKeys(draft: TomlDraft, { path, statements }: Table, entries: Member[]): void {
  const { text, style } = draft;
  const last = statements.findLast(({ headerDepth }) => headerDepth <= path.length);
  if (!last && path.length > 0) {
    return insertTable(draft, statements.at(-1)!.end, tableLines(style, path, Object.fromEntries(entries)));
  }
  const prefix = path.slice(last?.headerDepth);
  const lead = style.lineEnd + (last ? indentAt(text, last.start) : "");
  const lines = entries.map(([key, value]) => lead + spellItem(style, [[...prefix, key], value]));
  draft.splices.push(insertion(last ? skipToLineEnd(text, last.end) : endOfParagraph(text, 0), lines.join("")));
}

/** Ends the file with those of a parent's new entries that are tables, and returns the others. */
function appendTables(draft: TomlDraft, path: string[], parent: JsonObject, entries: Member[]): Member[] {
  if (!draft.parents.has(parent)) return entries;
  const others: Member[] = [];
  for (const [key, value] of entries) {
    if (isObject(value) || isTableArray(value)) appendTable(draft, [...path, key], value);
    else others.push([key, value]);
  }
  return others;
}

function appendTable(draft: TomlDraft, path: string[], value: JsonObject | JsonObject[]): void {
  if (isObject(value) && draft.parents.has(value)) {
    const entries = entriesOf(value);
    const keys = appendTables(draft, path, value, entries);
    if (keys.length === 0 && entries.length > 0) return;
    value = Object.fromEntries(keys);
  }
  const lines = tableLines(draft.style, path, value);
  const markers = draft.markers.get(JSON.stringify(path));
  const end = backOverLineEnd(draft.text, draft.text.length);
  draft.lastTables.push(paragraph(draft, end, markers ? [markers[0], ...lines, markers[1]] : lines));
}

function insertTable(draft: TomlDraft, previousEnd: number, lines: string[]): void {
  draft.tables.push(paragraph(draft, endOfParagraph(draft.text, previousEnd), lines));
}

function paragraph({ style }: Draft, at: number, lines: string[]): Splice {
  return insertion(at, ["", "", ...lines].join(style.lineEnd));
}

function cutStatements(draft: TomlDraft, statements: Statement[]): void {
  for (const { start, end, isHeader } of statements) draft.cuts.push({ start, end, opensTable: isHeader });
}

/** Cuts the markers of entries that go, and stale ones of entries that come. Where they stand means nothing. */
function cutMarkers(draft: TomlDraft, comments: Range[], edits: Edit[], { before, after }: Change): void {
  const isBegin = new Map<string, boolean>();
  for (const edit of edits) {
    if (valueAt(before, edit.path) !== undefined && valueAt(after, edit.path) !== undefined) continue;
    const [begin, end] = markerLines(edit);
    isBegin.set(end, false).set(begin, true);
  }
  for (const comment of comments) {
    const opensTable = isBegin.get(draft.text.slice(comment.start, comment.end).trimEnd());
    if (opensTable !== undefined) draft.cuts.push({ ...comment, opensTable });
  }
}

function markerLines({ markers }: Edit): string[] {
  return markers?.map(commentLine) ?? [];
}
