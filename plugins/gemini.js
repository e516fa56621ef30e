// @ts-check
// Gemini CLI. The quirks were observed in 0.72.0.

/** It leaves these out of a server's `env`, in any letter case. */
const DROPPED = new Set([
  ...["NODE_OPTIONS", "NODE_CLI_FLAGS", "_FORCE_NODE_OPTIONS", "NODE_PATH", "ELECTRON_RUN_AS_NODE"],
  ...["PYTHONPATH", "PYTHONSTARTUP", "RUBYOPT", "RUBYLIB", "PERL5OPT", "PERL5LIB", "PERL5DB", "BASH_ENV", "ENV"],
  ...["LD_PRELOAD", "LD_AUDIT", "LD_DEBUG", "LD_PROFILE", "LD_LIBRARY_PATH"],
  ...["DYLD_INSERT_LIBRARIES", "DYLD_FORCE_FLAT_NAMESPACE", "DYLD_LIBRARY_PATH", "DYLD_FRAMEWORK_PATH"],
  ...["DYLD_FALLBACK_LIBRARY_PATH", "DYLD_FALLBACK_FRAMEWORK_PATH"],
  ...["JAVA_TOOL_OPTIONS", "_JAVA_OPTIONS", "CLASSPATH"],
  ...["DOTNET_STARTUP_HOOKS", "CORECLR_PROFILER_PATH", "CORECLR_ENABLE_PROFILING"],
]);

/** @type {import("../core/model/server.ts").Field[]} */
const EXPANDED_TWICE = ["env", "headers"];

/**
 * @param {import("../core/model/server.ts").Text} value
 * @param {(literal: string) => string} change
 */
function mapLiterals(value, change) {
  return value.map((piece) => {
    if (typeof piece === "string") return change(piece);
    return piece.default === undefined ? piece : { ...piece, default: change(piece.default) };
  });
}

/**
 * It expands every string when it reads its settings, and `env` and `headers` again when it connects. Only that second
 * pass takes `\$` for a dollar sign, and on Windows it also replaces `%NAME%`.
 * @param {Parameters<import("../core/model/plugin.ts").PluginAdapter["encode"]>[1]} context
 * @returns {import("../core/model/plugin.ts").Syntax}
 */
function syntaxOf({ os, tools: { syntaxes: { shell } } }) {
  return {
    spell(value, field) {
      if (!EXPANDED_TWICE.includes(field)) return shell.spell(value, field);
      const source = shell.spell(mapLiterals(value, (literal) => literal.replaceAll("$", "\\$")), field);
      const isAltered = os === "windows" && typeof source === "string" && /%\w+%/.test(source);
      return isAltered ? { unsupported: `it would replace a literal %…% in "${field}"` } : source;
    },
    parse(source, field) {
      const value = shell.parse(source, field);
      if (!EXPANDED_TWICE.includes(field) || "unsupported" in value) return value;
      return mapLiterals(value, (literal) => literal.replaceAll("\\$", "$"));
    },
  };
}

/** @type {import("../core/model/plugin.ts").PluginAdapter} */
export default {
  apiVersion: 1,
  id: "gemini",
  name: "Gemini CLI",
  launch: { command: "gemini", homeEnv: "GEMINI_CLI_HOME" },

  // An account's home is the value of GEMINI_CLI_HOME, and so the parent of `.gemini`.
  locate({ userHome, home, project, os, tools: { join } }) {
    if (project) return {};
    const parent = home ?? userHome;
    const folder = join(parent, ".gemini");
    return {
      // Antigravity makes `~/.gemini` too, so by default only the settings file shows that Gemini CLI is installed.
      home,
      servers: {
        files: [join(folder, "settings.json")],
        format: "jsonc",
        at: ["mcpServers"],
        filtersEnv: true,
        // The second pass also sees the values that the first one filled in.
        altersValues: {
          pattern: os === "windows" ? /\$[A-Za-z_{]|\\\$|%\w+%/ : /\$[A-Za-z_{]|\\\$/,
          fields: EXPANDED_TWICE,
        },
        ignoredKeys: ["enabled", "disabled"],
      },
      skills: {
        dir: join(folder, "skills"),
        alsoReads: [join(parent, ".agents", "skills")],
        hide: {
          files: [join(folder, "settings.json")],
          format: "jsonc",
          at: ["skills", "disabled"],
          element: "{name}",
        },
        projectDirs: [".gemini/skills", ".agents/skills"],
        rejects: ["no-front-matter", "no-name", "no-description", "miscased-file", "nested", "dot-folder"],
        prefers: join(parent, ".agents", "skills"),
      },
      instructions: join(folder, "GEMINI.md"),
    };
  },

  ownedKeys: ["type", "command", "args", "env", "cwd", "url", "httpUrl", "headers"],

  encode(server, context) {
    if (server.transport !== "stdio") return context.tools.write(server, syntaxOf(context), { type: server.transport });
    const dropped = Object.keys(server.env).find((name) => DROPPED.has(name.toUpperCase()));
    if (dropped) return { unsupported: `it does not let a server's entry set ${dropped}` };
    return context.tools.write(server, syntaxOf(context));
  },

  // The older `httpUrl` wins over `url`.
  decode({ httpUrl, ...entry }, context) {
    const fields = httpUrl === undefined ? entry : { ...entry, type: "http", url: httpUrl };
    return context.tools.read(fields, syntaxOf(context));
  },
};
