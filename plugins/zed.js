// @ts-check
// Zed. It has not been run: the format comes from zed.dev/docs/ai and its source.

/** @type {import("../core/model/plugin.ts").PluginAdapter} */
export default {
  apiVersion: 1,
  id: "zed",
  name: "Zed",
  launch: { command: "zed" },

  locate(at) {
    if (at.project) return {};
    const { tools: { join, configFolder }, userHome, os } = at;
    // On macOS it ignores XDG_CONFIG_HOME.
    const parent = os === "darwin" ? join(userHome, ".config") : configFolder(at);
    const home = at.home ?? join(parent, os === "windows" ? "Zed" : "zed");
    return {
      home,
      servers: { files: [join(home, "settings.json")], format: "jsonc", at: ["context_servers"] },
      skills: {
        dir: join(userHome, ".agents", "skills"),
        projectDirs: [".agents/skills"],
        rejects: ["no-front-matter", "no-name", "no-description", "nested"],
      },
      instructions: join(home, "AGENTS.md"),
    };
  },

  ownedKeys: ["command", "args", "env", "url", "headers"],

  encode(server, { tools }) {
    if (server.transport === "sse") return { unsupported: "it cannot connect to SSE servers" };
    if (server.transport !== "stdio") return tools.write(server, tools.syntaxes.literal);
    if (server.cwd) return { unsupported: 'it has no "cwd"' };
    // It starts a server through the user's shell, and for some shells it rewrites `$NAME` in their own spelling.
    if (server.args.some(([first]) => typeof first === "string" && first.startsWith("$"))) {
      return { unsupported: "it would take an argument that starts with $ for a variable" };
    }
    const written = tools.write(server, tools.syntaxes.literal);
    // Some versions reject an entry without `args`.
    return "entry" in written ? { entry: { ...written.entry, args: written.entry.args ?? [] } } : written;
  },

  decode({ command, args, env, url, headers, enabled, settings }, { tools }) {
    if (settings && !command && !url) return { unsupported: "it is started by one of Zed's extensions" };
    return tools.read({ command, args, env, url, headers }, tools.syntaxes.literal, enabled === false);
  },
};
