// @ts-check
// Visual Studio Code, in its default profile. It has not been run: the format comes from its reference and source.

/** @type {import("../core/model/plugin.ts").PluginAdapter} */
export default {
  apiVersion: 1,
  id: "vscode",
  name: "VS Code",
  launch: { command: "code" },

  // An account's home is a `User` folder, such as that of Insiders or a portable install, or one profile's folder.
  locate(at) {
    if (at.project) return {};
    const { tools: { join, appFolder }, userHome, env } = at;
    const home = at.home ?? join(env.VSCODE_APPDATA || appFolder(at), "Code", "User");
    // It also reads `~/.copilot/skills`, but making that folder would suggest that Copilot CLI is installed.
    const [dir, ...alsoReads] = [".agents", ".copilot", ".claude"].map((folder) => join(userHome, folder, "skills"));
    return {
      home,
      servers: { files: [join(home, "mcp.json")], format: "jsonc", at: ["servers"] },
      skills: { dir, alsoReads, projectDirs: [".github/skills", ".claude/skills", ".agents/skills"] },
    };
  },

  ownedKeys: ["type", "command", "args", "env", "cwd", "url", "headers"],

  encode(server, { tools }) {
    const paths = server.transport === "stdio" ? [server.command, ...server.args, server.cwd ?? []] : [];
    if (paths.some(([first]) => typeof first === "string" && /^~($|[\\/])/.test(first))) {
      return { unsupported: "it would replace a leading ~" };
    }
    const written = tools.write(server, tools.syntaxes.editor, { type: server.transport });
    // Forwarding PATH only lists its folders twice.
    const variables = Object.entries("entry" in written && written.entry.env || {});
    const setsPath = variables.some(([name, value]) => name.toUpperCase() === "PATH" && value !== `\${env:${name}}`);
    return setsPath ? { unsupported: "it would add a server's PATH to the end of its own" } : written;
  },

  decode(entry, { tools }) {
    if (entry.envFile) return { unsupported: "it gets variables from a file" };
    if (Object.values(entry.env ?? {}).some((value) => value === null || typeof value === "number")) {
      return { unsupported: 'it has a number or null in "env"' };
    }
    return tools.read(entry, tools.syntaxes.editor);
  },
};
