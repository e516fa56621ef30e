import type { Command } from "../command.ts";

export const PLUGIN_COMMANDS: readonly Command[] = [];
