import { countKeys, isObject, type Json, type JsonObject } from "../model/json.ts";
import { LIMITS } from "../model/limits.ts";
import { Failure } from "../model/problem.ts";
import { lineAndColumn, nestingFailure } from "./failures.ts";
import { type JsonRules, parseJsonc } from "./json_parse.ts";
import { scanBrackets, skipTrivia } from "./scan.ts";

/** A longer text could exhaust memory with brackets alone, so its depth is checked before it is parsed. */
const SHORT_TEXT = 2 ** 20;

/** Parses JSON or JSONC that has no byte order mark. */
export function readJson(text: string, file: string, rules: JsonRules): JsonObject {
  const isLong = text.length > SHORT_TEXT;
  if (isLong) refuseDeepText(text, file);
  let root = parseNatively(text, rules, isLong);
  if (root === undefined) {
    if (!isLong) refuseDeepText(text, file);
    root = parseJsonc(text, file, rules);
  }
  if (isObject(root)) return root;
  throw new Failure({
    code: "not-an-object",
    where: `${file}:${lineAndColumn(text, skipTrivia(text, 0))}`,
    message: "The file must hold one JSON object",
    remedy: "Put its settings between { and }, then try again.",
  });
}

function refuseDeepText(text: string, file: string): void {
  const { end, tooDeep } = scanBrackets(text, skipTrivia(text, 0), LIMITS.nesting);
  if (tooDeep) throw nestingFailure(`${file}:${lineAndColumn(text, end)}`);
}

/** The quick way. Gives `undefined` for any text that needs a closer look. */
function parseNatively(text: string, { uniqueKeys }: JsonRules, isShallow: boolean): Json | undefined {
  let root: Json;
  try {
    root = JSON.parse(text);
  } catch {
    return undefined;
  }
  if (!uniqueKeys) return isShallow || countKeys(root, LIMITS.nesting) < Infinity ? root : undefined;
  // The pattern finds every key, and perhaps more, so equal counts prove that no key was dropped.
  return countKeys(root, LIMITS.nesting) === (text.match(/"\s*:/g)?.length ?? 0) ? root : undefined;
}
