import { isObject, type Json, type JsonObject } from "../model/json.ts";
import { LIMITS } from "../model/limits.ts";
import { Failure } from "../model/problem.ts";
import { lineAndColumn, nestingFailure } from "./failures.ts";
import { type JsonRules, parseJsonc } from "./json_parse.ts";
import { scanBrackets, skipTrivia } from "./scan.ts";

const SHORT_TEXT = 16 * 1024;

/** Parses JSON or JSONC that has no byte order mark. */
export function readJson(text: string, file: string, rules: JsonRules): JsonObject {
  const start = skipTrivia(text, 0);
  // A short text with few brackets cannot be too deep, and counting them is quicker than following them.
  if (text.length > SHORT_TEXT || (text.match(/[[{]/g)?.length ?? 0) > LIMITS.nesting) {
    const { end, tooDeep } = scanBrackets(text, start, LIMITS.nesting);
    if (tooDeep) throw nestingFailure(`${file}:${lineAndColumn(text, end)}`);
  }
  let root = parseNatively(text, rules);
  if (root === undefined) root = parseJsonc(text, file, rules);
  if (isObject(root)) return root;
  throw new Failure({
    code: "not-an-object",
    where: `${file}:${lineAndColumn(text, start)}`,
    message: "The file must hold one JSON object",
    remedy: "Put its settings between { and }, then try again.",
  });
}

/** The quick way. Gives `undefined` for any text that needs a closer look. */
function parseNatively(text: string, { uniqueKeys }: JsonRules): Json | undefined {
  let root: Json;
  try {
    root = JSON.parse(text);
  } catch {
    return undefined;
  }
  // The pattern finds every key, and perhaps more, so equal counts prove that no key was dropped.
  return uniqueKeys && countKeys(root) !== (text.match(/"\s*:/g)?.length ?? 0) ? undefined : root;
}

function countKeys(value: Json): number {
  if (typeof value !== "object" || value === null) return 0;
  const children = Object.values(value);
  let count = Array.isArray(value) ? 0 : children.length;
  for (const child of children) count += countKeys(child);
  return count;
}
