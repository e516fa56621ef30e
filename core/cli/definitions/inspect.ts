import type { Command } from "../command.ts";

export const INSPECT_COMMANDS: readonly Command[] = [
  {
    name: "doctor",
    summary: "Find what your agents silently ignore, and how to put it right",
    flags: ["profile", "project", "target", "live", "timeout", "json"],
    checksBoth: true,
    example: "agb doctor --live --timeout 10",
    load: async () => (await import("../commands/doctor.ts")).run,
  },
  {
    name: "ui",
    summary: "Show and change the set-up on a web page",
    flags: ["profile", "port", "no-open"],
    example: "agb ui",
    load: async () => (await import("../commands/ui.ts")).run,
  },
];
