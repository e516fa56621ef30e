// Antigravity (app, IDE and `agy`). It has not been run: the format comes from antigravity.google/docs.

import { type Adapter, type Layout, type Location, malformed } from "../core/model/adapter.ts";
import { NO_SSE, readFields, readLiteral, spellLiteral, withSwitch, writeFields } from "../core/model/fields.ts";
import { join } from "../core/model/paths.ts";

// All three products share `.gemini/config`; `.gemini/antigravity` is the old place.
function locate({ userHome, home = join(userHome, ".gemini", "config"), project }: Location): Layout {
  const instructionRules = ["AGENTS.md", "GEMINI.md"]
    .map((name) => ({ file: join(project ?? home, name), maxBytes: 24_000 }));
  if (project) return { instructionRules };
  return {
    home,
    // Comments and trailing commas are accepted since 1.1.24.
    servers: { files: [join(home, "mcp_config.json")], format: "jsonc", at: ["mcpServers"], ignoredKeys: ["enabled"] },
    // The IDE ignores linked skills (vercel-labs/skills#633), and none reads `~/.agents/skills`.
    skills: {
      dir: join(home, "skills"),
      copy: true,
      projectDirs: [".agents/skills", ".agent/skills"],
      rejects: ["no-front-matter", "no-description", "nested"],
    },
    instructions: join(home, "AGENTS.md"),
    instructionRules,
  };
}

/** The adapter for Antigravity. */
export const antigravity: Adapter = {
  apiVersion: 1,
  id: "antigravity",
  name: "Antigravity",
  target: "ag",
  launch: { command: "agy" },
  locate,
  ownedKeys: ["command", "args", "env", "cwd", "serverUrl", "url", "headers"],

  encode(server) {
    if (server.transport === "sse") return NO_SSE;
    // It expands nothing (antigravity-cli#233), and does not promise that a server inherits its environment.
    const written = writeFields(server, spellLiteral);
    if ("unsupported" in written || server.transport === "stdio") return written;
    const { url, ...rest } = written.entry;
    return { entry: { serverUrl: url, ...rest } };
  },

  // Newer versions accept `url` too, and rewrite it to `serverUrl`.
  decode({ command, args, env, cwd, url, serverUrl = url, headers, disabled }) {
    if (command && serverUrl) return malformed('it has both a "command" and an address');
    const fields = serverUrl === undefined ? { command, args, env, cwd } : { type: "http", url: serverUrl, headers };
    return withSwitch(readFields(fields, readLiteral), disabled === true);
  },
};
