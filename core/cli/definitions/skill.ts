import type { Command } from "../command.ts";
import { WRITING } from "../flags.ts";

export const SKILL_COMMANDS: readonly Command[] = [
  {
    name: "skill add",
    takes: "SOURCE",
    summary: 'Add skills from a folder, owner/repo or git URL; "agentbridge" is the setup skill',
    flags: ["skill", "all", "ref", "path", "force", ...WRITING],
    example: "agb skill add owner/repo --skill review",
    load: async () => (await import("../commands/skill.ts")).add,
  },
  {
    name: "skill install",
    takes: "[NAME…]",
    summary: "Get the skills in the lockfile, exactly as they were pinned",
    flags: ["force", ...WRITING],
    example: "agb skill install",
    load: async () => (await import("../commands/skill.ts")).install,
  },
  {
    name: "skill update",
    takes: "[NAME…]",
    summary: "Take the newest version of pinned skills, and show what changed",
    flags: ["force", ...WRITING],
    example: "agb skill update review --dry-run",
    load: async () => (await import("../commands/skill.ts")).update,
  },
  {
    name: "skill remove",
    takes: "NAME…",
    summary: "Remove a shared skill from every agent, set it aside and unpin it",
    flags: WRITING,
    example: "agb skill remove review",
    load: async () => (await import("../commands/skill.ts")).remove,
  },
  {
    name: "skill list",
    summary: "Show where each shared skill came from, and whether it is edited or missing",
    flags: ["profile", "json"],
    example: "agb skill list",
    load: async () => (await import("../commands/skill.ts")).list,
  },
];
