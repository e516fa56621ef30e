import { assert, assertEquals } from "@std/assert";
import { parseTOML } from "toml-eslint-parser";
import { editConfig } from "../../core/formats/edit.ts";
import { readConfig } from "../../core/formats/read.ts";
import { canonical, isObject, valueAt } from "../../core/model/json.ts";
import { Failure } from "../../core/model/problem.ts";
import { forEachSeed } from "../support/random.ts";
import { messyJson, messyToml, mutated, randomKey, randomObject, randomValue, variantOf } from "./documents.ts";

function randomDocument(random, format) {
  const value = randomObject(random, 4);
  const lineEnd = random.pick(["\n", "\r\n"]);
  const made = (format === "toml" ? messyToml : messyJson)(random, value, { strict: format === "json", lineEnd });
  return { ...made, value, lineEnd, text: random.pick(["", "", "\uFEFF"]) + made.text };
}

function parentPaths(value, path = []) {
  if (!isObject(value)) return [];
  return [path, ...Object.entries(value).flatMap(([key, item]) => parentPaths(item, [...path, key]))];
}

function withEdit(object, [key, ...rest], value) {
  const old = valueAt(object, [key]);
  if (old === undefined && value === undefined) return object;
  const wanted = rest.length > 0 ? withEdit(old ?? {}, rest, value) : value;
  return Object.fromEntries(Object.entries({ ...object, [key]: wanted }).filter(([, item]) => item !== undefined));
}

function randomEdits(random, value) {
  const edits = [];
  do {
    const parent = random.pick(parentPaths(value));
    const keys = Object.keys(valueAt(value, parent));
    const path = [...parent, keys.length > 0 && random.chance(0.75) ? random.pick(keys) : randomKey(random)];
    const old = valueAt(value, path);
    if (old === undefined && random.chance(0.3)) path.push(randomKey(random));
    const wanted = random.chance(0.3) ? undefined : old === undefined ? randomValue(random, 3) : variantOf(random, old);
    edits.push({ path, value: wanted, markers: [`begin ${JSON.stringify(path)}`, `end ${JSON.stringify(path)}`] });
    value = withEdit(value, path, wanted);
  } while (random.chance(0.6));
  return { edits, expected: value };
}

const startsWith = (path, prefix) => prefix.every((key, index) => path[index] === key);

/** Drops the empty tables on the way to an edit, which TOML may or may not keep. */
function withoutEmptyParents(value, edits, path = []) {
  if (!isObject(value) || !edits.some((edit) => edit.path.length > path.length && startsWith(edit.path, path))) {
    return value;
  }
  const entries = Object.entries(value).map(([key, item]) => [key, withoutEmptyParents(item, edits, [...path, key])]);
  return entries.some(([, item]) => item !== undefined) ? Object.fromEntries(entries) : undefined;
}

const comparable = (root, format, edits) => canonical(format === "toml" ? withoutEmptyParents(root, edits) : root);

/** Dates, huge integers and infinities are kept where they stand, but no edit brings one. */
function isWritable(value) {
  if (typeof value === "bigint" || value instanceof Date) return false;
  if (typeof value === "number") return Math.abs(value) <= Number.MAX_SAFE_INTEGER;
  return typeof value !== "object" || Object.values(value ?? {}).every(isWritable);
}

for (const format of ["json", "jsonc", "toml"]) {
  Deno.test(`edits to messy ${format} give the intended value and keep everything else`, () => {
    forEachSeed(400, (random) => {
      const { text, value, pieces, comments, lineEnd } = randomDocument(random, format);
      const parsed = readConfig(text, format, "file");
      const { edits, expected } = randomEdits(random, value);
      const result = editConfig(text, format, edits, "file", parsed);
      const check = (holds, what) => assert(holds, `${what}\n${JSON.stringify({ text, edits, result }, null, 1)}`);

      const actual = readConfig(result, format, "file");
      check(comparable(actual, format, edits) === comparable(expected, format, edits), "wrong value");
      check(canonical(parsed) === canonical(value), "the parsed value was changed");
      const isCovered = (path) => edits.some((edit) => startsWith(path, edit.path));
      const isReached = (path) => isCovered(path) || edits.some((edit) => startsWith(edit.path, path));
      for (const piece of pieces) check(isReached(piece.path) || result.includes(piece.text), `lost ${piece.text}`);
      for (const { path, text } of comments) {
        // An inline TOML value is recorded as a whole, so an edit inside it may reach its comments.
        const mayGo = format === "toml" && path.length > 0 ? isReached(path) : isCovered(path);
        check(mayGo || result.includes(text), `lost ${text}`);
      }
      check(result.lastIndexOf("\uFEFF") === text.lastIndexOf("\uFEFF"), "the byte order mark moved");
      if (text.includes(lineEnd)) check(!/[\r\n]/.test(result.replaceAll(lineEnd, "")), "mixed line ends");
      if (text.endsWith("\n") && /\S/.test(result)) check(result.endsWith("\n"), "lost the final newline");
      if (format === "toml") parseTOML(result.replace("\uFEFF", ""), { tomlVersion: "1.0" });
    });
  });

  Deno.test(`adding entries to messy ${format} and deleting them in any order gives back every byte`, () => {
    forEachSeed(400, (random) => {
      const { text, value } = randomDocument(random, format);
      const parent = random.pick(parentPaths(value));
      const edits = ["new", "new.er", "newest"].slice(random.below(3)).map((name) => ({
        path: [...parent, name],
        value: format === "toml" ? randomObject(random, 2) : randomValue(random, 2),
        markers: [`begin ${name}`, `end ${name}`],
      }));
      const apply = (text, edits) =>
        (random.chance(0.5) ? [edits] : edits.map((edit) => [edit]))
          .reduce((text, batch) => editConfig(text, format, batch, "file"), text);
      const added = apply(text, edits);
      assertEquals(editConfig(added, format, edits, "file"), added);
      const restored = apply(added, random.shuffled(edits).map((edit) => ({ ...edit, value: undefined })));
      assert(restored === text, JSON.stringify({ text, added, restored }, null, 1));
    });
  });

  Deno.test(`damaged ${format} is either refused with its place or still editable`, () => {
    forEachSeed(300, (random) => {
      const { text } = randomDocument(random, format);
      const damaged = mutated(random, text);
      let parsed;
      try {
        parsed = readConfig(damaged, format, "file");
      } catch (error) {
        assert(error instanceof Failure && /^file:\d+:\d+: /.test(error.message), error.stack);
        return assert(!/note\d|undefined/.test(error.message), error.message);
      }
      if (format === "json" && damaged.trim()) assertEquals(canonical(parsed), canonical(JSON.parse(damaged.trim())));
      if (isWritable(parsed)) {
        const { edits, expected } = randomEdits(random, parsed);
        const edited = readConfig(editConfig(damaged, format, edits, "file"), format, "file");
        assertEquals(comparable(edited, format, edits), comparable(expected, format, edits));
      }
      const edits = Object.keys(parsed).map((key) => ({ path: [key], value: undefined }));
      const result = editConfig(damaged, format, [...edits, { path: ["new"], value: 1 }], "file");
      assertEquals(canonical(readConfig(result, format, "file")), canonical({ new: 1 }));
    });
  });
}
