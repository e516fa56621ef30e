// @ts-check
// Claude Desktop. It has not been run: the format comes from the guides of MCP servers that support it.

/** @type {import("../core/model/plugin.ts").PluginAdapter} */
export default {
  apiVersion: 1,
  id: "claude-desktop",
  name: "Claude Desktop",

  // Skills and instructions belong to the user's account, not to files.
  locate(at) {
    if (at.project) return {};
    const { tools: { join, appFolder }, home = join(appFolder(at), "Claude") } = at;
    return { home, servers: { files: [join(home, "claude_desktop_config.json")], format: "json", at: ["mcpServers"] } };
  },

  ownedKeys: ["command", "args", "env"],

  encode(server, { tools }) {
    if (server.transport !== "stdio") return { unsupported: "its config file holds only stdio servers" };
    return server.cwd ? { unsupported: 'it has no "cwd"' } : tools.write(server, tools.syntaxes.literal);
  },

  decode: ({ command, args, env }, { tools }) => tools.read({ command, args, env }, tools.syntaxes.literal),
};
