// agb and its peers, each given the same upstreams in its own format.

import { join } from "@std/path";
import { TOKEN_VARIABLE } from "../../../core/model/expansion.ts";
import { mapValues } from "../../../core/model/json.ts";
import { installNode, installTool } from "../../tools.ts";
import type { Endpoint } from "./trial.ts";

const MCP_HUB_VERSION = "4.2.1";
const MCPORTER_VERSION = "0.12.3";
// Each trial has a network to itself, so the port is always free.
const PORT = "8931";
const URL = `http://127.0.0.1:${PORT}/mcp`;

export type Upstreams = Record<string, { command: string; args: string[] }>;

export interface Gateway extends Endpoint {
  name: string;
  env?: Record<string, string>;
  /** JSON files by their paths in the home, which is also where it starts. */
  files: Record<string, object>;
  /** A folder in the home that describes running processes, and so must not outlast a trial. */
  transient?: string;
}

export function agbGateways(agb: string, mcpServers: Upstreams): Gateway[] {
  const command = [Deno.execPath(), "run", "-A", agb, "serve"];
  const base = { name: "agb", files: { ".config/agentbridge/config.json": { version: 1, mcpServers } } };
  const token = crypto.randomUUID();
  return [
    { ...base, transport: "stdio", command },
    {
      ...base,
      transport: "HTTP",
      command: [...command, "--http", "--port", PORT],
      url: URL,
      token,
      env: { [TOKEN_VARIABLE]: token },
    },
  ];
}

export async function peerGateways(mcpServers: Upstreams): Promise<Gateway[]> {
  const node = join(await installNode(), "node");
  const hub = join((await installTool("mcp-hub", MCP_HUB_VERSION)).bin, "mcp-hub");
  const porter = join((await installTool("mcporter", MCPORTER_VERSION)).bin, "mcporter");
  const serve = [node, porter, "--config", "servers.json", "serve"];
  const mcporter = {
    name: `mcporter ${MCPORTER_VERSION}`,
    files: {
      "servers.json": {
        imports: [],
        mcpServers: mapValues(mcpServers, (server) => ({ ...server, lifecycle: "keep-alive" })),
      },
    },
    transient: ".mcporter/daemon",
  };
  // Without a fresh copy of its marketplace, mcp-hub would first try to fetch one.
  const marketplace = { registry: { servers: [{ id: "x" }] }, lastFetchedAt: Date.now(), serverDocumentation: {} };
  return [
    {
      name: `mcp-hub ${MCP_HUB_VERSION}`,
      transport: "SSE",
      command: [node, hub, "--port", PORT, "--config", "servers.json"],
      url: URL,
      files: { "servers.json": { mcpServers }, ".local/share/mcp-hub/cache/registry.json": marketplace },
      transient: ".local/state/mcp-hub",
    },
    { ...mcporter, transport: "stdio", command: serve },
    { ...mcporter, transport: "HTTP", command: [...serve, "--http", PORT], url: URL },
  ];
}
