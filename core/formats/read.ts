import type { Format } from "../model/adapter.ts";
import type { JsonObject } from "../model/json.ts";
import { readJson } from "./json_read.ts";
import { markEscapedBraces } from "./json_template.ts";
import { withoutBom } from "./scan.ts";
import { readToml } from "./toml_read.ts";

export { positionOf } from "./json_position.ts";

/**
 * Parses an agent's config, or throws a `Failure` that names the place in `file`. Text that holds no value is `{}`.
 * TOML's dates come back as `Date`, and its integers beyond 2^53 as `bigint`.
 */
export function readConfig(text: string, format: Format, file: string): JsonObject {
  const body = withoutBom(text);
  if (format === "toml") return readToml(body, file);
  return readJson(format === "jsonc-template" ? markEscapedBraces(body) : body, file, { strict: format === "json" });
}

/** Parses a JSONC file that a user wrote for agb. A repeated key is an error, since one of the two would be lost. */
export function readUserJson(text: string, file: string): JsonObject {
  return readJson(withoutBom(text), file, { uniqueKeys: true });
}
