// @ts-check
// Cursor. It has not been run: the format comes from cursor.com/docs/mcp.

/** @type {import("../core/model/plugin.ts").PluginAdapter} */
export default {
  apiVersion: 1,
  id: "cursor",
  name: "Cursor",
  launch: { command: "cursor" },

  // Its user rules live in the application's settings, not in a file.
  locate({ tools: { join }, userHome, home = join(userHome, ".cursor"), project }) {
    if (project) return {};
    const others = [".agents/skills", ".claude/skills", ".codex/skills"];
    const alsoReads = others.map((dir) => join(userHome, dir));
    return {
      home,
      servers: { files: [join(home, "mcp.json")], format: "jsonc", at: ["mcpServers"] },
      skills: { dir: join(home, "skills"), alsoReads, projectDirs: [".cursor/skills", ...others] },
    };
  },

  ownedKeys: ["type", "command", "args", "env", "url", "headers"],

  encode(server, { tools }) {
    // It finds a remote server's transport by trying.
    if (server.transport !== "stdio") return tools.write(server, tools.syntaxes.editor);
    if (server.cwd) return { unsupported: 'it has no "cwd"' };
    return tools.write(server, tools.syntaxes.editor, { type: "stdio" });
  },

  decode({ command, args, env, envFile, url, headers }, { tools }) {
    if (envFile) return { unsupported: "it gets variables from a file" };
    return tools.read({ command, args, env, url, headers }, tools.syntaxes.editor);
  },
};
