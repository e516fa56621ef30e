// Generates valid but messy documents, and records which of their pieces belong to which key path.

import { isObject } from "../../core/model/json.ts";

const KEYS = ["a", "b", "c", "env", "1", "a.b", "npm:@s/p", "", "__proto__", "constructor", "é 😀", 'q"\\', "#", "//"];
const STRINGS = ["", "x", "a b", '"', "\\", "'", "# no", "// no", "/* no", "]}", "[t]", ",", "a\nb", "\x7f\0", "😀"];

export function randomKey(random) {
  return random.pick(KEYS);
}

export function randomObject(random, depth) {
  return Object.fromEntries(random.some(4, () => [randomKey(random), randomValue(random, depth - 1)]));
}

export function randomValue(random, depth) {
  const kind = random.below(depth > 0 ? 9 : 3);
  if (kind < 2) return random.pick(STRINGS);
  if (kind === 2) return random.pick([0, 1, 30, -2.5, true, false]);
  if (kind === 3) return random.some(4, () => randomValue(random, depth - 1));
  if (kind === 4) return random.some(3, () => randomObject(random, depth - 1));
  return randomObject(random, depth);
}

/** A value that has much in common with the given one. */
export function variantOf(random, value) {
  if (random.chance(0.1)) return randomValue(random, 2);
  const vary = (item) => random.chance(0.4) ? variantOf(random, item) : item;
  const isKept = () => random.chance(0.75);
  if (isObject(value)) {
    const entries = Object.entries(value).filter(isKept).map(([key, item]) => [key, vary(item)]);
    return Object.fromEntries([...entries, ...random.some(1, () => [randomKey(random), randomValue(random, 2)])]);
  }
  if (!Array.isArray(value)) return randomValue(random, 0);
  const extra = () => random.chance(0.3) ? [isObject(value[0]) ? randomObject(random, 2) : randomValue(random, 1)] : [];
  return [...value.filter(isKept).flatMap((item) => [...extra(), vary(item)]), ...extra()];
}

/** A `piece` must survive unless an edit reaches its path; a `comment`, unless one covers the value around it. */
function recorder() {
  const pieces = [];
  const comments = [];
  return {
    pieces,
    comments,
    piece: (path, text) => (pieces.push({ path, text }), text),
    comment(path, spell) {
      comments.push({ path, text: spell(`note${comments.length};`) });
      return comments.at(-1).text;
    },
  };
}

export function messyJson(random, value, { strict, lineEnd }) {
  const record = recorder();
  const mess = random.pick([0, 0.1, 0.6]);
  const step = random.pick(["  ", "    ", "\t"]);
  const noise = (path) =>
    !random.chance(mess) ? "" : random.some(2, () => {
      if (strict || random.chance(0.5)) return random.pick([" ", "\t", lineEnd, lineEnd + step]);
      const [open, close] = random.pick([["// ", ` "'/*],`], ["/* ", ` "}, // */`], [`/*${lineEnd}`, "*/"]]);
      return record.comment(path, (words) => open + words + close) + (open === "// " ? lineEnd : "");
    }).join("");
  const spell = (value, path, indent, inArray) => {
    if (typeof value !== "object") return value === 30 ? "3.0e1" : JSON.stringify(value);
    const isArray = Array.isArray(value);
    const [lead, tail] = random.chance(0.6) ? [lineEnd + indent + step, lineEnd + indent] : ["", ""];
    const items = Object.entries(value).map(([key, item]) => {
      const inner = inArray || isArray ? path : [...path, key];
      const name = JSON.stringify(key).replace("b", random.pick(["b", "\\u0062"]));
      const head = isArray ? "" : `${name}${noise(inner)}:${noise(inner)}`;
      const member = record.piece(inner, head + spell(item, inner, indent + step, inArray || isArray));
      return noise(path) + lead + member + noise(path);
    });
    const comma = !strict && items.length > 0 && random.chance(0.3) ? "," : "";
    return (isArray ? "[" : "{") + items.join(",") + comma + noise(path) + tail + (isArray ? "]" : "}");
  };
  return { ...record, text: noise([]) + spell(value, [], "", false) + noise([]) + random.pick(["", lineEnd]) };
}

export function messyToml(random, root, { lineEnd }) {
  const record = recorder();
  const mess = random.pick([0, 0.2, 0.6]);
  const blank = () => random.chance(mess) ? random.pick([" ", "\t", "  "]) : "";
  const comment = (path) => random.chance(mess) ? blank() + record.comment(path, (words) => `# ${words} "'[`) : "";
  const string = (text) =>
    /^[^'\p{Cc}]*$/u.test(text) && random.chance(0.4) ? `'${text}'` : JSON.stringify(text).replace("\x7f", "\\u007F");
  const key = (parts) =>
    parts.map((part) => /^\w+$/.test(part) && random.chance(0.8) ? part : string(part)).join(`${blank()}.${blank()}`);
  const hasKeys = (value) => isObject(value) && Object.keys(value).length > 0;
  const dotted = (keys, value) =>
    hasKeys(value) && random.chance(0.4)
      ? Object.entries(value).flatMap(([name, item]) => dotted([...keys, name], item))
      : [[keys, value]];
  const pair = (keys, value, path) => `${key(keys)}${blank()}=${blank()}${inline(value, path)}`;
  const inline = (value, path) => {
    if (value === "[t]") return `"""${lineEnd}[t]"""`;
    if (value === '"' || value === "'") return value.repeat(7);
    if (typeof value === "string") return string(value);
    if (isObject(value)) {
      const pairs = random.shuffled(Object.entries(value).flatMap(([name, item]) => dotted([name], item)));
      return `{${blank()}${pairs.map(([keys, item]) => pair(keys, item, path) + blank()).join(`,${blank()}`)}}`;
    }
    if (!Array.isArray(value)) return value === 30 ? "0x1e" : String(value);
    const wraps = random.chance(0.5);
    const gap = () => wraps && random.chance(0.8) ? comment(path) + lineEnd + blank() : blank();
    const comma = value.length > 0 && random.chance(0.4) ? "," : "";
    return `[${value.map((item) => gap() + inline(item, path)).join(",")}${comma}${gap()}]`;
  };
  const line = (text) => [...random.some(mess ? 2 : 0, () => comment([]) + blank()), blank() + text + comment([])];

  /** A table's own lines, and blocks that may stand in any order. In an array of tables, all belongs to its path. */
  const layOut = (table, path, arrayPath) => {
    const pairs = [];
    const blocks = [];
    for (const [name, value] of Object.entries(table)) {
      const inner = [...path, name];
      if (isObject(value) && random.chance(0.6)) {
        const child = layOut(value, inner, arrayPath);
        const isImplicit = child.own.length === 0 && child.blocks.length > 0 && random.chance(0.7);
        if (!isImplicit) blocks.push([...line(`[${blank()}${key(inner)}${blank()}]`), ...child.own]);
        blocks.push(...child.blocks);
      } else if (Array.isArray(value) && value.length > 0 && value.every(isObject) && random.chance(0.8)) {
        blocks.push(
          value.flatMap((element) => [...line(`[[${key(inner)}]]`), ...lines(element, inner, arrayPath ?? inner)]),
        );
      } else pairs.push(...dotted([name], value));
    }
    const own = random.shuffled(pairs).flatMap(([keys, value]) => {
      const owner = arrayPath ?? [...path, ...keys];
      return line(record.piece(owner, pair(keys, value, owner)));
    });
    return { own, blocks };
  };
  const lines = (table, path, arrayPath) => {
    const { own, blocks } = layOut(table, path, arrayPath);
    return [...own, ...random.shuffled(blocks).flat()];
  };
  return { ...record, text: [...lines(root, []), ...random.some(2, () => comment([]))].join(lineEnd) };
}

const SYNTAX = [..."\"'\\/*#,.=:[]{}\r\n\t \0\u00a0\u2028\ufeff-+_e0", '"""', "'''", "\\\n", "[[", "]]", "*/", "\\u"];
const LITERALS = ["1979-05-27 07:32:00Z", "07:32:00", "inf", "nan", "null", "1e999", "-0", "9007199254740993"];

/** The text after a few insertions, overwrites, deletions and repeats. */
export function mutated(random, text) {
  do {
    const [at, from] = [random.below(text.length + 1), random.below(text.length + 1)];
    const inserted = random.pick([
      random.pick(SYNTAX),
      random.pick(SYNTAX),
      random.pick(LITERALS),
      String.fromCharCode(random.below(256)),
      text.slice(from, from + random.below(30)),
      "",
    ]);
    text = text.slice(0, at) + inserted + text.slice(at + random.pick([0, 0, 1, 2, random.below(20)]));
  } while (random.chance(0.4));
  // It is read from a UTF-8 file, which cannot hold half a character.
  return text.toWellFormed();
}
