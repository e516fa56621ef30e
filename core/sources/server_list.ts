// `mcp.json` in the shared folder, and a project's `.mcp.json`.

import { readUserJson } from "../formats/read.ts";
import { readText, realPath, refuseDangling } from "../host/files.ts";
import { fromDialect } from "../model/claude_dialect.ts";
import { isObject, type JsonObject } from "../model/json.ts";
import { Failure, type Problem } from "../model/problem.ts";
import type { Server } from "../model/server.ts";
import { problemAt, refuseTooMany, type UserFile } from "./manifest.ts";
import { findMistake } from "./server_fields.ts";

export interface ListedServer {
  server: Server;
  /** As written, with any keys that only the file knows. */
  entry: JsonObject;
  enabled: boolean;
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

const KNOWN_KEYS = ["type", "command", "args", "env", "cwd", "url", "headers", "enabled", "disabled"];

/** The server, or what is wrong with the entry. */
export function readEntry(entry: JsonObject): ListedServer | string {
  const miscased = Object.keys(entry).find((key) =>
    !KNOWN_KEYS.includes(key) && KNOWN_KEYS.includes(key.toLowerCase())
  );
  if (miscased) return `"${miscased}" must be written "${miscased.toLowerCase()}"`;
  const manifestKey = ["envVars", "bearerTokenEnv"].find((key) => key in entry);
  if (manifestKey) return `"${manifestKey}" belongs to the manifest; here, write \${NAME} in "env" or "headers"`;
  const notBoolean = ["enabled", "disabled"].find((key) => typeof (entry[key] ?? true) !== "boolean");
  if (notBoolean) return `"${notBoolean}" must be true or false`;

  const decoded = fromDialect(typeof entry.type === "string" ? { ...entry, type: entry.type.toLowerCase() } : entry);
  if ("unsupported" in decoded) return decoded.unsupported;
  const mistake = findMistake(decoded.server);
  if (mistake) return `"${mistake.key}" ${mistake.mistake}`;
  return { server: decoded.server, entry, enabled: entry.enabled !== false && entry.disabled !== true };
}
