import type { Command } from "../command.ts";
import { WRITING } from "../flags.ts";

export const SYNC_COMMANDS: readonly Command[] = [
  {
    name: "init",
    summary: "Gather what your agents already have into a manifest and a shared folder",
    flags: WRITING,
    example: "agb init --yes",
    load: async () => (await import("../commands/init.ts")).run,
  },
  {
    name: "setup",
    summary: "Print a starter manifest",
    flags: ["example"],
    example: "agb setup --example",
    load: async () => (await import("../commands/setup.ts")).run,
  },
  {
    name: "plan",
    summary: "Show what a sync would change",
    flags: ["profile", "project", "target", "diff", "prune", "json"],
    example: "agb plan --target cx --diff",
    load: async () => (await import("../commands/sync.ts")).plan,
  },
  {
    name: "sync",
    summary: "Give every target the profile's servers, skills, instructions and memory",
    flags: ["profile", "project", "target", "dry-run", "check", "prune", "skip-conflicts", "watch", "json"],
    example: "agb sync --profile development",
    load: async () => (await import("../commands/sync.ts")).run,
  },
  {
    name: "list",
    summary: "Show what each target has, managed or not",
    flags: ["profile", "project", "target", "json"],
    example: "agb list",
    load: async () => (await import("../commands/list.ts")).run,
  },
  {
    name: "import",
    takes: "[NAME…]",
    summary: "Move unmanaged items into the shared folder",
    flags: ["from", "allow-literal", ...WRITING],
    example: "agb import github --from cc",
    load: async () => (await import("../commands/import.ts")).run,
  },
  {
    name: "resolve",
    takes: "NAME",
    summary: "Settle a conflict; the other side is set aside",
    flags: ["keep", "project", "allow-literal", ...WRITING],
    example: "agb resolve docs --keep cx",
    load: async () => (await import("../commands/resolve.ts")).run,
  },
  {
    name: "history",
    summary: "List past syncs",
    flags: ["json"],
    example: "agb history",
    load: async () => (await import("../commands/history.ts")).run,
  },
  {
    name: "undo",
    summary: "Take back the last sync",
    flags: ["dry-run", "skip-conflicts", "json"],
    example: "agb undo",
    load: async () => (await import("../commands/history.ts")).runUndo,
  },
  {
    name: "restore",
    takes: "[NAME]",
    summary: "Bring back a set-aside item, or list them",
    flags: ["allow-literal", ...WRITING],
    example: "agb restore review",
    load: async () => (await import("../commands/restore.ts")).run,
  },
];
