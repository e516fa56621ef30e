import type { Command } from "../command.ts";

export const SERVE_COMMANDS: readonly Command[] = [
  {
    name: "serve",
    summary: "Offer skills and MCP servers to an agent as one MCP server",
    flags: ["profile", "target", "workdir", "server", "http", "port", "no-token"],
    example: "agb serve --profile development",
    load: async () => (await import("../commands/serve.ts")).run,
  },
];
