// Servers as people copy them from a README or from another program's settings.

import { readUserJson } from "../formats/read.ts";
import { isObject, type JsonObject } from "../model/json.ts";
import { Failure } from "../model/problem.ts";

const LIST_KEYS = ["mcpServers", "servers", "context_servers", "mcp"];
const ADDRESS_KEYS = ["url", "serverUrl", "httpUrl"];

/** The entries in a text, by name. `name` names a bare entry, and renames one that stands alone. */
export function readPasted(pasted: string, name = ""): Map<string, JsonObject> {
  const text = pasted.trim().replace(/^```\w*|```$/g, "");
  const isMember = /^\s*((\/\/.*|\/\*[^]*?\*\/)\s*)*"/.test(text);
  const found = entriesIn(readUserJson(isMember ? `{${text}\n}` : text, "JSON"));
  if (found.length === 0 || !found.every(([, entry]) => isEntry(entry))) {
    const remedy = 'Each needs a "command" or a "url", as in { "docs": { "url": "https://example.com/mcp" } }';
    throw new Failure({ code: "invalid", message: "this is not a server or a list of servers", remedy });
  }
  if (name && found.length > 1) {
    const remedy = "Leave the name empty, and each keeps its own.";
    throw new Failure({ code: "bad-name", message: "the JSON holds several servers", remedy });
  }
  if (!name && !found[0][0]) throw new Failure({ code: "bad-name", message: "the JSON has no name, so give one here" });
  return new Map(found.map(([own, entry]) => [name || own, inDialect(entry as JsonObject)]));
}

function isEntry(value: unknown): boolean {
  return isObject(value) && ["command", ...ADDRESS_KEYS].some((key) => typeof value[key] === "string");
}

function entriesIn(value: JsonObject): [string, unknown][] {
  if (isEntry(value)) return [["", value]];
  const list = LIST_KEYS.map((key) => value[key]).find((inner) => isObject(inner) && !isEntry(inner));
  return list ? entriesIn(list as JsonObject) : Object.entries(value);
}

/** Other programs have other keys for the address, and take it for granted that its type is HTTP. */
function inDialect(entry: JsonObject): JsonObject {
  const key = ADDRESS_KEYS.find((key) => key in entry);
  if (!key || "command" in entry) return entry;
  const { [key]: url, ...rest } = entry;
  return { type: /\/sse\/?$/.test(String(url)) ? "sse" : "http", url, ...rest };
}
