import type { Command } from "../command.ts";

export const DOCTOR_COMMANDS: readonly Command[] = [];
