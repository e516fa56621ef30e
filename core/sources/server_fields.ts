// Servers as the manifest spells them.

import { toDialect } from "../model/claude_dialect.ts";
import { HEADER_NAME } from "../model/http.ts";
import type { JsonObject } from "../model/json.ts";
import { Failure } from "../model/problem.ts";
import { parseText, type Server, type Text, text } from "../model/server.ts";
import type { ServerFields } from "./schema.ts";

/** What is wrong with a declaration, and at which of its keys. */
export interface Mistake {
  key: string;
  mistake: string;
}

const STDIO_KEYS = ["command", "args", "env", "envVars", "cwd"] as const;
const REMOTE_KEYS = ["url", "headers", "bearerTokenEnv"] as const;

/** True when the fields say more than `enabled`. */
export function amendsServer(fields: ServerFields): boolean {
  return fields.transport !== undefined || [...STDIO_KEYS, ...REMOTE_KEYS].some((key) => fields[key] !== undefined);
}

/**
 * The server that `fields` declare on top of `base`. Maps are merged and other fields replaced; a change between a
 * program and an address starts afresh.
 */
export function declareServer(
  fields: ServerFields,
  base: Server | undefined,
  resolvePath: (path: string) => string,
): Server | Mistake {
  const transport = fields.transport ?? base?.transport;
  if (!transport) return { key: "transport", mistake: "is missing" };
  const foreign = (transport === "stdio" ? REMOTE_KEYS : STDIO_KEYS).find((key) => fields[key] !== undefined);
  if (foreign) return { key: foreign, mistake: `does not go with transport "${transport}"` };

  if (transport === "stdio") {
    const old = base?.transport === "stdio" ? base : undefined;
    const isPath = /^(~|\.\.?)[\\/]/.test(fields.command ?? "");
    const command = fields.command ? parseText(isPath ? resolvePath(fields.command) : fields.command) : old?.command;
    if (!command) return { key: "command", mistake: "is missing" };
    const twice = fields.envVars?.find((name) => (fields.env?.[name] ?? `\${${name}}`) !== `\${${name}}`);
    if (twice) return { key: "envVars", mistake: `forwards ${twice}, which "env" also sets` };
    const env = merge(old?.env, fields.env);
    for (const name of fields.envVars ?? []) env[name] = [{ env: name }];
    const cwd = fields.cwd ? parseText(fields.cwd.startsWith("${") ? fields.cwd : resolvePath(fields.cwd)) : old?.cwd;
    const args = fields.args?.map((arg) => parseText(arg)) ?? old?.args ?? [];
    return cwd ? { transport, command, args, env, cwd } : { transport, command, args, env };
  }

  const old = base?.transport === "stdio" ? undefined : base;
  const url = fields.url ? parseText(fields.url) : old?.url;
  if (!url) return { key: "url", mistake: "is missing" };
  const headers = merge(old?.headers, fields.headers);
  if (fields.bearerTokenEnv) {
    const isAuthorization = (name: string): boolean => name.toLowerCase() === "authorization";
    if (Object.entries(fields.headers ?? {}).some(([name, value]) => isAuthorization(name) && value !== null)) {
      return { key: "bearerTokenEnv", mistake: "cannot be used together with an Authorization header" };
    }
    for (const name of Object.keys(headers).filter(isAuthorization)) delete headers[name];
    headers.Authorization = text("Bearer ", { env: fields.bearerTokenEnv });
  }
  const server: Server = { transport, url, headers };
  return findMistake(server) ?? server;
}

/** Finds what would make an agent reject a remote server, or its whole config. */
export function findMistake(server: Server): Mistake | undefined {
  if (server.transport === "stdio") return undefined;
  const [start] = server.url;
  if (typeof start === "string" && !/^https?:\/\//i.test(start)) {
    return { key: "url", mistake: "must start with http:// or https://" };
  }
  const isBroken = ([name, value]: [string, Text]): boolean =>
    !HEADER_NAME.test(name) || value.some((piece) => typeof piece === "string" && /[\r\n]/.test(piece));
  if (Object.entries(server.headers).some(isBroken)) {
    return { key: "headers", mistake: "has a name that HTTP does not allow, or a value with a line break" };
  }
}

function merge(base: Record<string, Text> = {}, written: ServerFields["env"] = {}): Record<string, Text> {
  const merged = { ...base };
  for (const name in written) {
    const value = written[name];
    // A secret is no part of the server as agents see it.
    if (typeof value !== "string") delete merged[name];
    else merged[name] = parseText(value);
  }
  return merged;
}

/** The entry for `mcp.json`, which has no way to write some literals. */
export function toSharedEntry(name: string, server: Server): JsonObject {
  const result = toDialect(server);
  if ("entry" in result) return result.entry;
  throw new Failure({ code: "unshareable", message: `"${name}" cannot be shared: ${result.unsupported}` });
}

/** The inverse of `declareServer`, without its shorthands. */
export function toFields(name: string, server: Server): JsonObject {
  const { type, ...fields } = toSharedEntry(name, server);
  return { transport: type, ...fields };
}
