import type { Command } from "./command.ts";
import { BRIDGE_COMMANDS } from "./definitions/bridge.ts";
import { INSPECT_COMMANDS } from "./definitions/inspect.ts";
import { MCP_COMMANDS } from "./definitions/mcp.ts";
import { PLUGIN_COMMANDS } from "./definitions/plugin.ts";
import { PORTABLE_COMMANDS } from "./definitions/portable.ts";
import { SKILL_COMMANDS } from "./definitions/skill.ts";
import { SYNC_COMMANDS } from "./definitions/sync.ts";

export const COMMANDS: readonly Command[] = [
  ...SYNC_COMMANDS,
  ...MCP_COMMANDS,
  ...BRIDGE_COMMANDS,
  ...INSPECT_COMMANDS,
  ...SKILL_COMMANDS,
  ...PORTABLE_COMMANDS,
  ...PLUGIN_COMMANDS,
  {
    name: "completions",
    takes: "SHELL [-- WORDS…]",
    summary: "Print the completion script for bash, zsh, fish or powershell",
    flags: [],
    example: "agb completions bash",
    load: async () => (await import("./commands/completions.ts")).run,
  },
];
