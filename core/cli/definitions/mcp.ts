import type { Command } from "../command.ts";
import { WRITING } from "../flags.ts";

export const MCP_COMMANDS: readonly Command[] = [
  {
    name: "mcp add",
    takes: "NAME [URL] [-- COMMAND…]",
    summary: "Add a shared server and sync it; a bare NAME is a ready server",
    flags: ["transport", "env", "header", "bearer-token-env", "project", ...WRITING],
    example: "agb mcp add tickets --env TICKETS_TOKEN -- npx -y tickets-mcp",
    load: async () => (await import("../commands/mcp.ts")).add,
  },
  {
    name: "mcp remove",
    takes: "NAME",
    summary: "Remove a shared server from every agent, and set it aside",
    flags: ["project", ...WRITING],
    example: "agb mcp remove tickets",
    load: async () => (await import("../commands/mcp.ts")).remove,
  },
  {
    name: "mcp list",
    summary: "Show each target's servers",
    flags: ["profile", "project", "target", "json"],
    example: "agb mcp list",
    load: async () => (await import("../commands/list.ts")).runForServers,
  },
  {
    name: "mcp presets",
    summary: "List the ready servers",
    flags: ["json"],
    example: "agb mcp presets",
    load: async () => (await import("../commands/mcp.ts")).presets,
  },
];
