import type { Command } from "../command.ts";

export const PLUGIN_COMMANDS: readonly Command[] = [
  {
    name: "plugin list",
    summary: "List the agents that agb knows: built in, shipped and your own",
    flags: ["json"],
    example: "agb plugin list",
    load: async () => (await import("../commands/plugin.ts")).list,
  },
  {
    name: "plugin new",
    takes: "ID",
    summary: "Write a working plugin for another agent, beside the manifest",
    flags: ["dry-run", "json"],
    example: "agb plugin new my-agent",
    load: async () => (await import("../commands/plugin.ts")).create,
  },
  {
    name: "plugin check",
    takes: "FILE",
    summary: "Run a plugin through the suite that every adapter must pass",
    flags: ["json"],
    example: "agb plugin check ~/.config/agentbridge/plugins/my-agent.js",
    load: async () => (await import("../commands/plugin.ts")).check,
  },
];
