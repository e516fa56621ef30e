// The package pi-mcp-adapter replaces Pi's own client, and reads the same file in another dialect. Observed in 2.36.0.

import type { Entry, Unsupported } from "../core/model/adapter.ts";
import {
  hasDefault,
  holdsLiteral,
  NO_DEFAULTS,
  readFields,
  readLiteral,
  RUNS_COMMAND,
  spellLiteral,
  writeFields,
} from "../core/model/fields.ts";
import { isObject, type JsonObject } from "../core/model/json.ts";
import { type Field, formatText, parseText, type Server, type Text } from "../core/model/server.ts";

/** The keys that only this dialect has, and that say what the server receives. */
export const PACKAGE_KEYS: readonly string[] = ["httpTransport", "bearerTokenEnv"];

const BEYOND_THE_MODEL = ["socket", "bearerToken", "bearerTokenStore", "requestHeadersCommand", "literalEnv"];
const PACKAGE_SOURCE = /(^|[:/\\])pi-mcp-adapter($|[@#./\\])/;
// `${X}`, `$env:X` and `{env:X}` are all variables, and none can be escaped.
const VARIABLE = /(?:\$\{(?=\w+\})|\{env:(?=\w+\})|\$env:)(\w+)(?:(?<!\$env:\w+)\})?/g;
const LEADING_TILDE = /^~($|[/\\])/;

/** True when Pi's settings load the package. An item is a source, or `{ source, extensions }`. */
export function usesPackage(settings: JsonObject | undefined): boolean {
  return Array.isArray(settings?.packages) && settings.packages.some((item) => {
    const { source, extensions } = isObject(item) ? item : { source: item, extensions: undefined };
    const switchedOff = Array.isArray(extensions) && extensions.length === 0;
    return typeof source === "string" && PACKAGE_SOURCE.test(source) && !switchedOff;
  });
}

/** Writes an entry in the package's dialect. */
export function encodeForPackage(server: Server): { entry: Entry } | Unsupported {
  const written = writeFields(server, spell);
  if ("unsupported" in written || server.transport !== "sse") return written;
  return { entry: { ...written.entry, httpTransport: "sse" } };
}

/** Reads an entry in the package's dialect. */
export function decodeForPackage(entry: Entry): { server: Server } | Unsupported {
  const beyond = BEYOND_THE_MODEL.find((key) => entry[key]);
  if (beyond) return { unsupported: `it uses pi-mcp-adapter's "${beyond}"` };
  const { command, auth, bearerTokenEnv: token } = entry;
  const type = command !== undefined ? "stdio" : entry.httpTransport === "sse" ? "sse" : "http";
  const decoded = readFields({ ...entry, type }, read);
  if ("server" in decoded && decoded.server.transport !== "stdio" && auth === "bearer" && typeof token === "string") {
    decoded.server.headers.Authorization = ["Bearer ", { env: token }];
  }
  return decoded;
}

function spell(value: Text, field: Field): string | Unsupported {
  if (field === "command") return spellLiteral(value, field);
  if (hasDefault(value)) return NO_DEFAULTS;
  const source = formatText(value);
  if (holdsLiteral(value, VARIABLE) || (field === "cwd" && LEADING_TILDE.test(source))) {
    return { unsupported: `pi-mcp-adapter would expand literal text in "${field}"` };
  }
  return runsCommands(field) && source.startsWith("!") ? `!${source}` : source;
}

function read(source: string, field: Field): Text | Unsupported {
  if (field === "command") return readLiteral(source);
  if (field === "cwd" && LEADING_TILDE.test(source)) return parseText(`\${HOME}${source.slice(1)}`, VARIABLE);
  if (!runsCommands(field) || !source.startsWith("!")) return parseText(source, VARIABLE);
  return source.startsWith("!!") ? parseText(source.slice(1), VARIABLE) : RUNS_COMMAND;
}

/** In these fields a leading `!` runs a shell command, and `!!` stands for `!`. */
function runsCommands(field: Field): boolean {
  return field === "env" || field === "headers";
}
