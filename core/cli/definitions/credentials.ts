import type { Command } from "../command.ts";

export const CREDENTIAL_COMMANDS: readonly Command[] = [];
