import type { Command } from "../command.ts";

export const UI_COMMANDS: readonly Command[] = [
  {
    name: "ui",
    summary: "Show and change the set-up on a web page",
    flags: ["profile", "port", "no-open"],
    example: "agb ui",
    load: async () => (await import("../commands/ui.ts")).run,
  },
];
