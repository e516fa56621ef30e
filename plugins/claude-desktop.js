// @ts-check
// Claude Desktop. It has not been run: the format comes from modelcontextprotocol.io.

/** Its Windows package has an `%APPDATA%` of its own, in which a file hides the usual one. */
const PACKAGED = "Packages/Claude_pzs8sxrjxfjjc/LocalCache/Roaming/Claude";

const RELATIVE_PATH = /(^|=)\.\.?($|[\\/])/;

/** @type {import("../core/model/plugin.ts").PluginAdapter} */
export default {
  apiVersion: 1,
  id: "claude-desktop",
  name: "Claude Desktop",

  // Skills and instructions belong to the user's account, not to files.
  locate(at) {
    if (at.project) return {};
    const { tools: { join, appFolder }, userHome, env, os, home = join(appFolder(at), "Claude") } = at;
    const packaged = join(env.LOCALAPPDATA || join(userHome, "AppData", "Local"), PACKAGED);
    const folders = os === "windows" && !at.home ? [packaged, home] : [home];
    const files = folders.map((folder) => join(folder, "claude_desktop_config.json"));
    return { home, servers: { files, format: "json", at: ["mcpServers"], filtersEnv: true, startsAnywhere: true } };
  },

  ownedKeys: ["command", "args", "env"],

  encode(server, { tools }) {
    if (server.transport !== "stdio") return { unsupported: "its config file holds only stdio servers" };
    if (server.cwd) return { unsupported: 'it has no "cwd"' };
    // On macOS that folder may be `/`, so a server that is confined to `.` would get the whole disk.
    if ([server.command, ...server.args].some(([first]) => typeof first === "string" && RELATIVE_PATH.test(first))) {
      return { unsupported: "it starts a server in no fixed folder, so give each path in full" };
    }
    return tools.write(server, tools.syntaxes.literal);
  },

  decode: ({ command, args, env }, { tools }) => tools.read({ command, args, env }, tools.syntaxes.literal),
};
