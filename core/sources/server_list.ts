// `mcp.json` in the shared folder, and a project's `.mcp.json`.

import * as v from "valibot";
import { readUserJson } from "../formats/read.ts";
import { readText, realPath, refuseDangling } from "../host/files.ts";
import { DIALECT_KEYS, fromDialect } from "../model/claude_dialect.ts";
import { isObject, type JsonObject } from "../model/json.ts";
import { Failure, type Problem } from "../model/problem.ts";
import { declareOptions, OPTION_KEYS } from "./bridge_options.ts";
import type { Declaration } from "./profile_servers.ts";
import { listedOptionsSchema } from "./schema.ts";
import { problemAt, refuseTooMany, type UserFile } from "./manifest.ts";
import { findMistake } from "./server_fields.ts";

export interface ListedServer extends Declaration {
  /** As written, with any keys that only the file knows. */
  entry: JsonObject;
}

export interface ServerList {
  file: UserFile;
  /** The file, or its `mcpServers` key, is missing. That is not the same as an empty list. */
  isMissing: boolean;
  servers: Map<string, ListedServer>;
  invalid: Map<string, Problem>;
}

export const SERVERS_KEY = "mcpServers";

export function loadServerList(named: string): ServerList {
  const path = realPath(named);
  const text = readText(path);
  if (text === undefined) refuseDangling(path);
  const file = { path, text: text ?? "", raw: readUserJson(text ?? "", path) };
  const entries = file.raw[SERVERS_KEY];
  const list: ServerList = { file, isMissing: entries === undefined, servers: new Map(), invalid: new Map() };
  const stray = Object.keys(file.raw).find((key) => key !== "$schema");
  if (entries === undefined && stray) {
    throw new Failure(problemAt(file, [stray], "is not a known key", `Servers go under "${SERVERS_KEY}".`));
  }
  if (entries === undefined) return list;
  if (!isObject(entries)) throw new Failure(problemAt(file, [SERVERS_KEY], "must be an object: { … }"));
  refuseTooMany(Object.keys(entries).length, "servers", path);

  for (const [name, entry] of Object.entries(entries)) {
    const server = isObject(entry) ? readEntry(entry) : "it must be an object";
    if (typeof server === "string") {
      list.invalid.set(name, problemAt(file, [SERVERS_KEY, name], `is invalid: ${server}`));
    } else list.servers.set(name, server);
  }
  return list;
}

const KNOWN_KEYS: readonly string[] = [...DIALECT_KEYS, ...OPTION_KEYS, "enabled", "disabled"];
const BY_LOWER_CASE = new Map(KNOWN_KEYS.map((key) => [key.toLowerCase(), key]));

/** The server, or what is wrong with the entry. */
export function readEntry(entry: JsonObject): ListedServer | string {
  const miscased = Object.keys(entry).find((key) => (BY_LOWER_CASE.get(key.toLowerCase()) ?? key) !== key);
  if (miscased) return `"${miscased}" must be written "${BY_LOWER_CASE.get(miscased.toLowerCase())}"`;
  const manifestKey = ["envVars", "bearerTokenEnv"].find((key) => key in entry);
  if (manifestKey) return `"${manifestKey}" belongs to the manifest; here, write \${NAME} in "env" or "headers"`;
  const notBoolean = ["enabled", "disabled"].find((key) => typeof (entry[key] ?? true) !== "boolean");
  if (notBoolean) return `"${notBoolean}" must be true or false`;

  const { success, output: fields, issues } = v.safeParse(listedOptionsSchema(), entry);
  if (!success) return `"${v.getDotPath(issues[0])}" ${issues[0].message.split("\n")[0]}`;

  const literals = (map: object = {}) =>
    Object.fromEntries(Object.entries(map).filter(([, value]) => !isObject(value)));
  const type: JsonObject = typeof entry.type === "string" ? { type: entry.type.toLowerCase() } : {};
  const decoded = fromDialect({ ...entry, ...type, env: literals(fields.env), headers: literals(fields.headers) });
  if ("unsupported" in decoded) return decoded.unsupported;
  const { server } = decoded;
  const isProgram = server.transport === "stdio";
  const options = findMistake(server) ??
    declareOptions({ ...fields, [isProgram ? "headers" : "env"]: undefined }, isProgram);
  if ("mistake" in options) return `"${options.key}" ${options.mistake}`;
  return { server, options, entry, enabled: entry.enabled !== false && entry.disabled !== true };
}
