import type { Command } from "../command.ts";

export const SERVE_COMMANDS: readonly Command[] = [];
