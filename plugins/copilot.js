// @ts-check
// GitHub Copilot CLI. The quirks were observed in 1.0.102.

/** It hides these from every server. They were found by offering it the names in its own program. */
const WITHHELD = new Set([
  ...["GITHUB_TOKEN", "GITHUB_PERSONAL_ACCESS_TOKEN", "GITHUB_MCP_SERVER_TOKEN", "GITHUB_VERIFICATION_TOKEN"],
  ...["GITHUB_COPILOT_API_TOKEN", "GITHUB_COPILOT_INFERENCE_TOKEN"],
  ...["GITHUB_COPILOT_GITHUB_TOKEN", "GITHUB_COPILOT_AGENT_GITHUB_TOKEN", "COPILOT_GITHUB_TOKEN"],
  ...["COPILOT_PROVIDER_API_KEY", "COPILOT_PROVIDER_BEARER_TOKEN", "COPILOT_PROVIDER_HEADERS"],
  ...["ANTHROPIC_API_KEY", "OPENAI_API_KEY", "OPENAI_BASE_URL"],
  ...["AZURE_OPENAI_API_KEY", "AZURE_OPENAI_API_ENDPOINT", "AZURE_OPENAI_KEY_VAULT_URI"],
]);

/**
 * @param {import("../core/model/plugin.ts").Toolkit} tools
 * @returns {import("../core/model/plugin.ts").Syntax}
 */
function syntaxOf({ syntaxes: { shell }, unset }) {
  return {
    ...shell,
    spell(value, field) {
      const names = value.flatMap((piece) => typeof piece === "string" ? [] : piece.env);
      const withheld = names.find((name) => WITHHELD.has(name));
      if (withheld) return { unsupported: `it keeps ${withheld} from servers, so export that under another name` };
      const source = shell.spell(value, field);
      if (typeof source !== "string") return source;
      if (field === "cwd" && source.startsWith("~")) return { unsupported: 'it would replace a leading ~ in "cwd"' };
      // In `env`, a bare word is replaced whenever a variable of that name happens to be set.
      return field === "env" && /^[A-Za-z_]\w*$/.test(source)
        ? shell.spell([{ env: unset, default: source }], field)
        : source;
    },
  };
}

/** @type {import("../core/model/plugin.ts").PluginAdapter} */
export default {
  apiVersion: 1,
  id: "copilot",
  name: "Copilot CLI",
  launch: { command: "copilot", homeEnv: "COPILOT_HOME" },

  locate({ tools: { join }, userHome, home = join(userHome, ".copilot"), project }) {
    if (project) return {};
    return {
      home,
      servers: {
        files: [join(home, "mcp-config.json")],
        format: "jsonc",
        at: ["mcpServers"],
        withholds: [...WITHHELD],
        ignoredKeys: ["enabled"],
      },
      skills: {
        dir: join(home, "skills"),
        alsoReads: [join(userHome, ".agents", "skills")],
        hide: { files: [join(home, "settings.json")], format: "jsonc", at: ["disabledSkills"], element: "{name}" },
        projectDirs: [".github/skills", ".agents/skills", ".claude/skills"],
        rejects: [
          "no-front-matter",
          "invalid-yaml",
          "unquoted-colon",
          "unquoted-symbol",
          "long-description",
          "miscased-file",
          "dot-folder",
        ],
        prefers: join(home, "skills"),
      },
      instructions: join(home, "copilot-instructions.md"),
    };
  },

  // Not `tools`, which its own commands add to every entry.
  ownedKeys: ["type", "command", "args", "env", "cwd", "url", "headers"],

  encode: (server, { tools }) => tools.write(server, syntaxOf(tools), { type: server.transport }),

  decode({ type, disabled, ...fields }, { tools }) {
    return tools.read({ ...fields, type: type === "local" ? "stdio" : type }, syntaxOf(tools), disabled === true);
  },
};
