// Codex. The quirks were observed in 0.177.4.

import {
  type Adapter,
  type Entry,
  type Layout,
  type Location,
  malformed,
  type ServersLayout,
  type Unsupported,
} from "../core/model/adapter.ts";
import { isStringList, isStringMap, withoutEmpty } from "../core/model/claude_dialect.ts";
import {
  hasDefault,
  isLiteral,
  NO_DEFAULTS,
  NO_SSE,
  readFields,
  readLiteral,
  RESERVED_NAME,
  RUNS_COMMAND,
  spellLiteral,
  withSwitch,
  writeFields,
} from "../core/model/fields.ts";
import { isObject, mapValues } from "../core/model/json.ts";
import { join } from "../core/model/paths.ts";
import type { RemoteServer, Server, StdioServer, Text } from "../core/model/server.ts";

const LEGAL_NAME = /^[\w:@/.-]+$/;

/** With one of these in an entry of that kind, Codex refuses its whole config. */
const FATAL_KEYS = {
  url: ["command", "args", "env", "env_vars", "cwd", "bearer_token"],
  command: [
    ...["bearer_token", "bearer_token_env_var", "http_headers", "env_http_headers", "http_headers_helper"],
    ...["auth", "oauth", "oauth_resource"],
  ],
};

function locate({ userHome, home = join(userHome, ".codex"), project }: Location): Layout {
  const file = project ? join(project, ".codex", "config.toml") : join(home, "config.toml");
  const servers: ServersLayout = {
    files: [file],
    format: "toml",
    at: ["mcp_servers"],
    filtersEnv: true,
    ignoredKeys: ["disabled", "headers"],
    ignoredPlaces: [{ at: ["mcpServers"] }],
  };
  const [usual, override] = ["AGENTS.md", "AGENTS.override.md"].map((name) => join(project ?? home, name));
  if (project) {
    // Only a project's instructions are cut.
    const limit = { maxBytes: 32 * 1024, maxBytesAt: ["project_doc_max_bytes"] };
    const masked = { file: usual, maskedBy: [override], masksWhenEmpty: true, ...limit };
    return { servers, instructionRules: [masked, { file: override, ...limit }] };
  }
  return {
    home,
    servers,
    // `~/.agents/skills` does not move with CODEX_HOME.
    skills: {
      dir: join(userHome, ".agents", "skills"),
      alsoReads: [join(home, "skills")],
      hide: {
        files: [file],
        format: "toml",
        at: ["skills", "config"],
        element: { name: "{name}", enabled: false },
        alsoElements: [{ path: "{file}", enabled: false }],
      },
      projectDirs: [".agents/skills", ".codex/skills"],
      rejects: [
        "no-front-matter",
        "invalid-yaml",
        "no-description",
        "bom",
        "linked-file",
        "miscased-file",
        "dot-folder",
      ],
      offersBoth: true,
    },
    instructions: usual,
    instructionRules: [{ file: usual, maskedBy: [override] }],
  };
}

/** The variable's name, when the text is that one variable after an optional literal prefix. */
function soleVariable(value: Text, prefix?: string): string | undefined {
  const [piece, ...rest] = prefix === undefined ? value : value[0] === prefix ? value.slice(1) : [];
  return typeof piece === "object" && rest.length === 0 ? piece.env : undefined;
}

// Codex expands nothing. It can only pass a variable on under its own name.
function encodeStdio(server: StdioServer): { entry: Entry } | Unsupported {
  const env = { ...server.env };
  const forwarded: string[] = [];
  for (const name in server.env) {
    const value = env[name];
    if (isLiteral(value)) continue;
    if (hasDefault(value)) return NO_DEFAULTS;
    if (soleVariable(value) !== name) {
      return { unsupported: `it only forwards a variable whole and under its own name, so it cannot set ${name}` };
    }
    forwarded.push(name);
    delete env[name];
  }
  const written = writeFields(forwarded.length > 0 ? { ...server, env } : server, spellLiteral);
  if ("entry" in written && forwarded.length > 0) written.entry.env_vars = forwarded;
  return written;
}

function encodeHttp(server: RemoteServer): { entry: Entry } | Unsupported {
  const url = spellLiteral(server.url, "url");
  if (typeof url !== "string") return url;
  const entry: Entry = { url };
  const literals: Entry = {};
  const variables: Entry = {};
  for (const [name, value] of Object.entries(server.headers)) {
    if (hasDefault(value)) return NO_DEFAULTS;
    const token = name.toLowerCase() === "authorization" && soleVariable(value, "Bearer ");
    const whole = soleVariable(value);
    if (token) entry.bearer_token_env_var = token;
    else if (whole) variables[name] = whole;
    else if (isLiteral(value)) literals[name] = value.join("");
    else return { unsupported: `it cannot mix text and variables in the header ${name}` };
  }
  return { entry: withoutEmpty({ ...entry, http_headers: literals, env_http_headers: variables }) };
}

function decodeStdio({ command, args, env, cwd, env_vars = [] }: Entry): { server: Server } | Unsupported {
  // An item may also be a table, `{ name = "X", source = "local" }`.
  const items = Array.isArray(env_vars) ? env_vars : [null];
  const names = items.map((item) => isObject(item) ? item.name : item);
  if (!isStringList(names)) return malformed('"env_vars" must be a list of variables');
  if (items.some((item) => isObject(item) && item.source === "remote")) {
    return { unsupported: '"env_vars" takes a variable from a remote machine' };
  }
  const decoded = readFields({ command, args, env, cwd }, readLiteral);
  if (!("server" in decoded) || decoded.server.transport !== "stdio") return decoded;
  const forwarded = Object.fromEntries(names.map((name) => [name, [{ env: name }]]));
  return { server: { ...decoded.server, env: { ...forwarded, ...decoded.server.env } } };
}

function decodeHttp(entry: Entry): { server: Server } | Unsupported {
  const { url, http_headers, env_http_headers = {}, bearer_token_env_var: token } = entry;
  if (entry.http_headers_helper !== undefined) return RUNS_COMMAND;
  if (!isStringMap(env_http_headers)) return malformed('"env_http_headers" must map names to variables');
  if (token !== undefined && typeof token !== "string") return malformed('"bearer_token_env_var" must be a name');
  const decoded = readFields({ type: "http", url, headers: http_headers }, readLiteral);
  if (!("server" in decoded) || decoded.server.transport === "stdio") return decoded;
  const headers = { ...decoded.server.headers, ...mapValues(env_http_headers, (env): Text => [{ env }]) };
  if (token) headers.Authorization = ["Bearer ", { env: token }];
  return { server: { ...decoded.server, headers } };
}

/** The adapter for Codex. */
export const codex: Adapter = {
  apiVersion: 1,
  id: "codex",
  name: "Codex",
  target: "cx",
  launch: { command: "codex", homeEnv: "CODEX_HOME" },
  locate,
  ownedKeys: [
    ...["command", "args", "env", "env_vars", "cwd"],
    ...["url", "bearer_token_env_var", "http_headers", "env_http_headers"],
  ],

  encode(server, { name }) {
    if (!LEGAL_NAME.test(name)) return { unsupported: "its server names hold only letters, digits and _ - . : @ /" };
    if (name === "codex_apps") return RESERVED_NAME;
    if (server.transport === "stdio") return encodeStdio(server);
    // Codex lists an SSE address like any other, and never connects to it.
    return server.transport === "sse" ? NO_SSE : encodeHttp(server);
  },

  decode(entry) {
    const kind = entry.url === undefined ? "command" : "url";
    const fatal = FATAL_KEYS[kind].find((key) => entry[key] !== undefined);
    if (fatal) return malformed(`Codex does not start with "${fatal}" in an entry that has a "${kind}"`);
    return withSwitch(kind === "url" ? decodeHttp(entry) : decodeStdio(entry), entry.enabled === false);
  },
};
