import { parse, TomlError } from "smol-toml";
import { countKeys, type JsonObject } from "../model/json.ts";
import { LIMITS } from "../model/limits.ts";
import { nestingFailure, syntaxFailure } from "./failures.ts";
import { BOM } from "./scan.ts";

/** Parses TOML that has no byte order mark. */
export function readToml(text: string, file: string): JsonObject {
  // The parser would skip it, though it is the file's second.
  if (text.startsWith(BOM)) throw syntaxFailure(`${file}:1:1`, "TOML", "there are two byte order marks");
  let root: JsonObject;
  try {
    root = parse(text, { integersAsBigInt: "asNeeded", maxDepth: LIMITS.nesting }) as JsonObject;
  } catch (error) {
    if (!(error instanceof TomlError)) throw error;
    const where = `${file}:${error.line}:${error.column}`;
    // The first line is a fixed phrase; the rest quotes the file.
    const cause = error.message.split("\n", 1)[0].replace("Invalid TOML document: ", "");
    throw cause.includes("excessively nested") ? nestingFailure(where) : syntaxFailure(where, "TOML", cause);
  }
  // The parser limits brackets, but dotted keys nest too.
  if (countKeys(root, LIMITS.nesting) === Infinity) throw nestingFailure(file);
  return root;
}
