import type { Command } from "../command.ts";
import { WRITING } from "../flags.ts";

export const BRIDGE_COMMANDS: readonly Command[] = [
  {
    name: "mcp secret set",
    takes: "SERVER NAME",
    summary: "Store a secret for the bridge, from standard input or a hidden prompt",
    flags: ["stdin", "target", ...WRITING],
    example: `printf '%s\\n' "$GITHUB_TOKEN" | agb mcp secret set github github_token --stdin`,
    load: async () => (await import("../commands/secret.ts")).set,
  },
  {
    name: "mcp secret list",
    takes: "[SERVER]",
    summary: "List the names of the stored secrets",
    flags: ["profile", "target", "json"],
    example: "agb mcp secret list github",
    load: async () => (await import("../commands/secret.ts")).list,
  },
  {
    name: "mcp secret delete",
    takes: "SERVER NAME",
    summary: "Delete a stored secret",
    flags: ["target", ...WRITING],
    example: "agb mcp secret delete github github_token",
    load: async () => (await import("../commands/secret.ts")).remove,
  },
  {
    name: "mcp auth",
    takes: "SERVER",
    summary: "Log in to an OAuth server, once for every agent",
    flags: ["status", "logout", "no-open", "target", ...WRITING],
    example: "agb mcp auth docs",
    load: async () => (await import("../commands/auth.ts")).run,
  },
  {
    name: "serve",
    summary: "Offer skills and MCP servers to an agent as one MCP server",
    flags: ["profile", "target", "workdir", "server", "http", "port", "no-token"],
    example: "agb serve --profile development",
    load: async () => (await import("../commands/serve.ts")).run,
  },
];
