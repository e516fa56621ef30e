import { API_VERSION } from "../../model/plugin.ts";

/** The source of a working plugin. It spells out its types, since none can be imported where it is written. */
export function pluginTemplate(id: string): string {
  return `// @ts-check
// Tells agb where ${id} keeps its files, and how it writes a server. See docs/plugins.md in AgentBridge.

/**
 * @typedef {(string | { env: string, default?: string })[]} Text Literal pieces and variables.
 * @typedef {{ transport: "stdio", command: Text, args: Text[], env: Record<string, Text>, cwd?: Text }} StdioServer
 * @typedef {{ transport: "http" | "sse", url: Text, headers: Record<string, Text> }} RemoteServer
 * @typedef {StdioServer | RemoteServer} Server
 * @typedef {Record<string, unknown>} Entry One server, as the agent's file holds it.
 * @typedef {{ unsupported: string }} Unsupported A reason, which must not quote a value.
 *
 * @typedef {object} Tools
 * @property {(...parts: string[]) => string} join
 * @property {Record<"literal" | "shell" | "editor", object>} syntaxes
 * @property {(server: Server, syntax: object, more?: Entry) => { entry: Entry } | Unsupported} write
 * @property {(entry: Entry, syntax: object, disabled?: boolean) => { server: Server } | Unsupported} read
 */

/**
 * How the agent writes a variable: shell is \${NAME}, editor is \${env:NAME}, and literal is not at all.
 * @type {keyof Tools["syntaxes"]}
 */
const SYNTAX = "shell";

export default {
  apiVersion: ${API_VERSION},
  id: "${id}",
  name: "${id}",
  launch: { command: "${id}" },

  /**
   * Leave out what the agent lacks. \`home\` is set for an account that has a folder of its own.
   * @param {{ userHome: string, home?: string, project?: string, tools: Tools }} at
   */
  locate({ tools: { join }, userHome, home = join(userHome, ".${id}"), project }) {
    if (project) return {};
    return {
      home,
      servers: { files: [join(home, "mcp.json")], format: "json", at: ["mcpServers"] },
      skills: { dir: join(home, "skills") },
      instructions: join(home, "AGENTS.md"),
    };
  },

  // agb keeps every other key of an entry as it is.
  ownedKeys: ["type", "command", "args", "env", "cwd", "url", "headers"],

  /**
   * Return { unsupported } for a server that the agent would not run exactly as declared.
   * @param {Server} server
   * @param {{ tools: Tools }} context
   */
  encode(server, { tools }) {
    return tools.write(server, tools.syntaxes[SYNTAX], { type: server.transport });
  },

  /**
   * @param {Entry} entry
   * @param {{ tools: Tools }} context
   */
  decode(entry, { tools }) {
    return tools.read(entry, tools.syntaxes[SYNTAX]);
  },
};
`;
}
