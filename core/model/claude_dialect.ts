// The entry shape of Claude Code, which `mcp.json` and `.mcp.json` share.

import { type Entry, malformed, type Unsupported } from "./adapter.ts";
import { isObject, type Json, mapValues, sameValue } from "./json.ts";
import { formatText, parseText, type Server, type Text, writeTexts } from "./server.ts";

export const DIALECT_KEYS: readonly string[] = ["type", "command", "args", "env", "cwd", "url", "headers"];

export function toDialect(server: Server): { entry: Entry } | Unsupported {
  const entry: Entry = { type: server.transport };
  return writeTexts(server, spell, entry) ?? { entry };
}

function spell(value: Text): string | Unsupported {
  const written = formatText(value);
  const misleads = written.includes("${") && !sameValue(parseText(written), value);
  return misleads ? { unsupported: "it holds a literal ${…}, which would be read as a variable" } : written;
}

export function fromDialect(entry: Entry): { server: Server } | Unsupported {
  const { type = "stdio", command, args = [], env = {}, cwd, url, headers = {} } = entry;
  const read = (value: string) => parseText(value);
  if (type === "stdio") {
    if (typeof command !== "string" || !command) return malformed('it needs a "command", or a "type" and "url"');
    if (!isStringList(args)) return malformed('"args" must be a list of strings');
    if (!isStringMap(env)) return malformed('"env" must map names to strings');
    const folder = typeof cwd === "string" && cwd ? { cwd: read(cwd) } : {};
    return {
      server: { transport: type, command: read(command), args: args.map(read), env: mapValues(env, read), ...folder },
    };
  }
  const transport = type === "streamable-http" ? "http" : type;
  if (transport !== "http" && transport !== "sse") return malformed('"type" must be stdio, http or sse');
  if (typeof url !== "string" || !url) return malformed('it needs a "url"');
  if (!isStringMap(headers)) return malformed('"headers" must map names to strings');
  return { server: { transport, url: read(url), headers: mapValues(headers, read) } };
}

/** Drops empty lists and maps, which every agent treats as absent. */
export function withoutEmpty(entry: Entry): Entry {
  const kept: Entry = {};
  for (const key in entry) {
    const value = entry[key];
    if (typeof value !== "object" || Object.keys(value ?? {}).length > 0) kept[key] = value;
  }
  return kept;
}

export function isStringList(value: Json | undefined): value is string[] {
  return Array.isArray(value) && value.every((item) => typeof item === "string");
}

export function isStringMap(value: Json | undefined): value is Record<string, string> {
  return isObject(value) && Object.values(value).every((item) => typeof item === "string");
}
