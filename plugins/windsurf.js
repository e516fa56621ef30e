// @ts-check
// Windsurf. It has not been run: the format comes from docs.devin.ai.

/** @type {import("../core/model/plugin.ts").PluginAdapter} */
export default {
  apiVersion: 1,
  id: "windsurf",
  name: "Windsurf",
  launch: { command: "windsurf" },

  locate(at) {
    if (at.project) return {};
    const { tools: { join, configFolder }, userHome, home = join(userHome, ".codeium", "windsurf") } = at;
    // Its later versions, which are named Devin, keep their servers elsewhere.
    const later = at.home ? [] : [join(configFolder(at), "devin")];
    const files = [...later, home].map((folder) => join(folder, "mcp_config.json"));
    const instructions = join(home, "memories", "global_rules.md");
    return {
      home,
      servers: { files, format: "json", at: ["mcpServers"] },
      skills: {
        dir: join(home, "skills"),
        alsoReads: [...later, join(userHome, ".agents")].map((folder) => join(folder, "skills")),
        projectDirs: [".devin/skills", ".windsurf/skills", ".agents/skills"],
      },
      instructions,
      // The limit is in characters, so other text than ASCII is reported a little early.
      instructionRules: [{ file: instructions, maxBytes: 6000 }],
    };
  },

  ownedKeys: ["command", "args", "env", "serverUrl", "url", "headers"],

  encode(server, { tools }) {
    if (server.transport === "stdio" && server.cwd) return { unsupported: 'it has no "cwd"' };
    const written = tools.write(server, tools.syntaxes.editor);
    if ("unsupported" in written || server.transport === "stdio") return written;
    // One shape serves both remote transports.
    const { url, ...rest } = written.entry;
    return { entry: { serverUrl: url, ...rest } };
  },

  decode: ({ command, args, env, url, serverUrl = url, headers, disabled }, { tools }) =>
    tools.read({ command, args, env, url: serverUrl, headers }, tools.syntaxes.editor, disabled === true),
};
