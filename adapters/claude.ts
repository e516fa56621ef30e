// Claude Code. The quirks were observed in 2.1.358.

import { join, relative } from "@std/path";
import type { Adapter, Layout, Location } from "../core/model/adapter.ts";
import { DIALECT_KEYS, fromDialect, toDialect } from "../core/model/claude_dialect.ts";
import { variablesOf } from "../core/model/server.ts";

const RESERVED_NAMES = new Set(["workspace", "computer-use", "claude-in-chrome"]);

// Claude expands these to nothing for a remote server, without a warning.
const WITHHELD_VARIABLES = new Set(["ANTHROPIC_API_KEY", "NPM_TOKEN"]);

function locate({ userHome, home, project }: Location): Layout {
  if (project) {
    return {
      servers: { files: [join(project, ".mcp.json")], format: "json", at: ["mcpServers"] },
      skills: { dir: join(project, ".claude", "skills") },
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
    servers: { files, format: "json", at: ["mcpServers"], twoWay: true, lock: true, rejectsBom: true },
    skills: { dir: join(folder, "skills") },
    instructions: join(folder, "CLAUDE.md"),
    memory: { projectsDir: join(folder, "projects"), folder: "memory", index: "MEMORY.md", indexLines: 200 },
  };
}

/** The adapter for Claude Code. */
export const claude: Adapter = {
  apiVersion: 1,
  id: "claude",
  name: "Claude Code",
  target: "cc",
  launch: { command: "claude", homeEnv: "CLAUDE_CONFIG_DIR" },
  locate,
  ownedKeys: DIALECT_KEYS.filter((key) => key !== "cwd"),

  encode(server, { name }) {
    if (RESERVED_NAMES.has(name)) return { unsupported: "it reserves this name for a server of its own" };
    if (server.transport === "stdio") {
      return server.cwd ? { unsupported: 'it ignores "cwd"' } : toDialect(server);
    }
    const withheld = variablesOf(server).find(({ env }) => WITHHELD_VARIABLES.has(env));
    return withheld ? { unsupported: `it never sends ${withheld.env} to a remote server` } : toDialect(server);
  },

  // Claude ignores `cwd`, so a server that has one there does not run in it.
  decode: ({ cwd: _ignored, ...entry }) => fromDialect(entry),
};
