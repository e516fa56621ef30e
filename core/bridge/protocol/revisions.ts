// What differs between MCP's two eras. A legacy peer opens with a handshake and keeps a session. A modern one
// (2026-07-28) says who it is in every request, and a server that wants input returns a question instead of a result.

import type { JsonObject } from "../../model/json.ts";
import { VERSION } from "../../model/version.ts";

export type Era = "legacy" | "modern";

export const MODERN_VERSION = "2026-07-28";
/** Newest first. */
export const LEGACY_VERSIONS: readonly string[] = [
  "2025-11-25",
  "2025-06-18",
  "2025-03-26",
  "2024-11-05",
  "2024-10-07",
];

/** The keys of `_meta` that the modern era reserves. */
export const META = {
  version: "io.modelcontextprotocol/protocolVersion",
  clientInfo: "io.modelcontextprotocol/clientInfo",
  capabilities: "io.modelcontextprotocol/clientCapabilities",
  logLevel: "io.modelcontextprotocol/logLevel",
  serverInfo: "io.modelcontextprotocol/serverInfo",
  subscription: "io.modelcontextprotocol/subscriptionId",
} as const;

export const BRIDGE_INFO: JsonObject = { name: "agentbridge", title: "AgentBridge", version: VERSION };

/** The methods to which a modern server may answer with a question. */
export const INTERACTIVE_METHODS: ReadonlySet<string> = new Set(["tools/call", "prompts/get", "resources/read"]);

/** The capability that a client needs for each question of a server. */
export const NEEDED_CAPABILITY: ReadonlyMap<string, string> = new Map([
  ["sampling/createMessage", "sampling"],
  ["elicitation/create", "elicitation"],
  ["roots/list", "roots"],
]);

/** The lists whose changes a server can announce. */
export const LISTS = ["tools", "prompts", "resources"] as const;

/** The notification that a list has changed. */
export function listChanged(list: typeof LISTS[number]): string {
  return `notifications/${list}/list_changed`;
}

export const RESOURCE_UPDATED = "notifications/resources/updated";
export const ACKNOWLEDGED = "notifications/subscriptions/acknowledged";
export const CANCELLED = "notifications/cancelled";
export const PROGRESS = "notifications/progress";
export const LOG = "notifications/message";

const LOG_LEVELS = ["debug", "info", "notice", "warning", "error", "critical", "alert", "emergency"];

/** A log level's rank, from 0 for `debug`. It is -1 for anything that is not a level. */
export function severityOf(level: unknown): number {
  return LOG_LEVELS.indexOf(level as string);
}
