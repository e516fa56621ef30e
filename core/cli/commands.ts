import type { Command } from "./command.ts";
import { MCP_COMMANDS } from "./definitions/mcp.ts";
import { PLUGIN_COMMANDS } from "./definitions/plugin.ts";
import { PORTABLE_COMMANDS } from "./definitions/portable.ts";
import { SERVE_COMMANDS } from "./definitions/serve.ts";
import { CREDENTIAL_COMMANDS } from "./definitions/credentials.ts";
import { SYNC_COMMANDS } from "./definitions/sync.ts";

export const COMMANDS: readonly Command[] = [
  ...SYNC_COMMANDS,
  ...MCP_COMMANDS,
  ...CREDENTIAL_COMMANDS,
  ...SERVE_COMMANDS,
  ...PORTABLE_COMMANDS,
  ...PLUGIN_COMMANDS,
];
