import type { Command } from "../command.ts";

export const SKILL_COMMANDS: readonly Command[] = [];
