import type { Command } from "./command.ts";
import { MCP_COMMANDS } from "./definitions/mcp.ts";
import { PLUGIN_COMMANDS } from "./definitions/plugin.ts";
import { PORTABLE_COMMANDS } from "./definitions/portable.ts";
import { SERVE_COMMANDS } from "./definitions/serve.ts";
import { CREDENTIAL_COMMANDS } from "./definitions/credentials.ts";
import { DOCTOR_COMMANDS } from "./definitions/doctor.ts";
import { SKILL_COMMANDS } from "./definitions/skill.ts";
import { SYNC_COMMANDS } from "./definitions/sync.ts";
import { UI_COMMANDS } from "./definitions/ui.ts";

export const COMMANDS: readonly Command[] = [
  ...SYNC_COMMANDS,
  ...MCP_COMMANDS,
  ...CREDENTIAL_COMMANDS,
  ...SERVE_COMMANDS,
  ...DOCTOR_COMMANDS,
  ...UI_COMMANDS,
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
