import type { Command } from "../command.ts";

export const PORTABLE_COMMANDS: readonly Command[] = [
  {
    name: "run",
    takes: "TARGET [-- ARGS…]",
    summary: "Sync, then start an agent on that account",
    flags: ["profile"],
    example: "agb run cc -- --continue",
    load: async () => (await import("../commands/run.ts")).run,
  },
  {
    name: "trust",
    takes: "DIR",
    summary: "Review a project's servers, and allow agb to sync them",
    flags: ["revoke", "json"],
    example: "agb trust .",
    load: async () => (await import("../commands/trust.ts")).run,
  },
  {
    name: "kit init",
    takes: "DIR",
    summary: "Make a portable kit, or renew the program in one",
    flags: [],
    example: "agb kit init /media/stick/kit",
    load: async () => (await import("../commands/kit.ts")).init,
  },
  {
    name: "kit add-platform",
    takes: "FILE",
    summary: "Add another system's agb executable to a kit",
    flags: ["kit"],
    example: "agb kit add-platform agb-windows-x64.exe --kit /media/stick/kit",
    load: async () => (await import("../commands/kit.ts")).add,
  },
];
