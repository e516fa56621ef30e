// Claude Code. The quirks were observed in 2.1.358.

import { relative } from "@std/path";
import type { Adapter, Layout, Location, ServersLayout } from "../core/model/adapter.ts";
import { DIALECT_KEYS, fromDialect, toDialect } from "../core/model/claude_dialect.ts";
import { RESERVED_NAME, RUNS_COMMAND } from "../core/model/fields.ts";
import { join } from "../core/model/paths.ts";
import { variablesOf } from "../core/model/server.ts";
import { FROM_ALL, isWithheld } from "./claude_withheld.ts";

const RESERVED_NAMES = new Set(["workspace", "computer-use", "claude-in-chrome", "Claude Preview", "Claude Browser"]);

function ignoredIn(folder: string): Pick<ServersLayout, "ignoredKeys" | "ignoredPlaces"> {
  return {
    ignoredKeys: ["cwd", "enabled", "disabled"],
    ignoredPlaces: [{ file: join(folder, "settings.json"), at: ["mcpServers"] }],
  };
}

function locate({ userHome, home, project }: Location): Layout {
  if (project) {
    return {
      servers: {
        files: [join(project, ".mcp.json")],
        format: "json",
        at: ["mcpServers"],
        ...ignoredIn(join(project, ".claude")),
      },
      skills: { dir: join(project, ".claude", "skills") },
      instructionRules: [{
        file: join(project, "AGENTS.md"),
        maskedBy: ["CLAUDE.md", ".claude/CLAUDE.md", "CLAUDE.local.md"].map((name) => join(project, name)),
        imports: true,
      }],
    };
  }
  const defaultFolder = join(userHome, ".claude");
  const folder = home ?? defaultFolder;
  // The legacy file wins when it exists. `.claude.json` is inside a chosen folder, but beside the default one.
  const files = [join(folder, ".config.json")];
  if (home) files.push(join(home, ".claude.json"));
  if (!home || relative(home, defaultFolder) === "") files.push(join(userHome, ".claude.json"));
  return {
    home: folder,
    servers: {
      files,
      format: "json",
      at: ["mcpServers"],
      twoWay: true,
      lock: true,
      // 2.1.358 reads past a byte order mark, but users of other versions have reported trouble with one.
      rejectsBom: true,
      needsCmd: true,
      withholds: FROM_ALL,
      projectsAt: ["projects"],
      ...ignoredIn(folder),
    },
    skills: {
      dir: join(folder, "skills"),
      hide: {
        files: [join(folder, "settings.json")],
        format: "json",
        at: ["skillOverrides"],
        value: "off",
        byFolder: true,
      },
      projectDirs: [".claude/skills"],
      rejects: ["miscased-file", "nested"],
      byFolder: true,
    },
    instructions: join(folder, "CLAUDE.md"),
    memory: {
      projectsDir: join(folder, "projects"),
      folder: "memory",
      index: "MEMORY.md",
      indexLines: 200,
      projectName,
      projectsAt: ["projects"],
    },
  };
}

const LONGEST_PROJECT_NAME = 200;

/** A long name is cut, and gets a hash of the whole path. */
function projectName(path: string): string {
  const name = path.replace(/[^A-Za-z0-9]/g, "-");
  if (name.length <= LONGEST_PROJECT_NAME) return name;
  const hash = path.split("").reduce((sum, unit) => (sum * 31 + unit.charCodeAt(0)) | 0, 0);
  return `${name.slice(0, LONGEST_PROJECT_NAME)}-${Math.abs(hash).toString(36)}`;
}

/** The adapter for Claude Code. */
export const claude: Adapter = {
  apiVersion: 1,
  id: "claude",
  name: "Claude Code",
  target: "cc",
  launch: {
    command: "claude",
    homeEnv: "CLAUDE_CONFIG_DIR",
    // Claude asks before it writes through a linked memory folder, but not to one that a setting names.
    memoryArgs: (folder) => ["--settings", JSON.stringify({ autoMemoryDirectory: folder })],
  },
  locate,
  ownedKeys: DIALECT_KEYS.filter((key) => key !== "cwd"),

  encode(server, { name }) {
    if (RESERVED_NAMES.has(name)) return RESERVED_NAME;
    if (server.transport === "stdio" && server.cwd) return { unsupported: 'it ignores "cwd"' };
    const blanked = variablesOf(server).find(({ env }) => isWithheld(env, server.transport));
    return blanked
      ? { unsupported: `it would replace ${blanked.env} with nothing, so export that under another name` }
      : toDialect(server);
  },

  // Claude ignores `cwd`, so a server that has one there does not run in it.
  decode({ cwd: _ignored, ...entry }) {
    if (entry.type === "ws") return { unsupported: "it is a WebSocket server" };
    return entry.headersHelper === undefined ? fromDialect(entry) : RUNS_COMMAND;
  },
};
