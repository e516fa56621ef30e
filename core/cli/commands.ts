import type { Command } from "./command.ts";
import { MCP_COMMANDS } from "./definitions/mcp.ts";
import { PLUGIN_COMMANDS } from "./definitions/plugin.ts";
import { PORTABLE_COMMANDS } from "./definitions/portable.ts";
import { SYNC_COMMANDS } from "./definitions/sync.ts";

export const COMMANDS: readonly Command[] = [
  ...SYNC_COMMANDS,
  ...MCP_COMMANDS,
  ...PORTABLE_COMMANDS,
  ...PLUGIN_COMMANDS,
];
