// OpenCode. The quirks were observed in 1.19.5.

import { resolve } from "@std/path";
import {
  type Adapter,
  type Entry,
  ESCAPED_BRACE,
  type Layout,
  type Location,
  malformed,
  type ServersLayout,
  type Unsupported,
} from "../core/model/adapter.ts";
import { isStringList } from "../core/model/claude_dialect.ts";
import {
  hasDefault,
  holdsLiteral,
  NO_DEFAULTS,
  readFields,
  RESERVED_NAME,
  withSwitch,
  writeFields,
} from "../core/model/fields.ts";
import { isObject, type Json, type JsonObject } from "../core/model/json.ts";
import { merged } from "../core/model/merged.ts";
import { join } from "../core/model/paths.ts";
import { formatText, parseText, type Server, type Text, variablesOf } from "../core/model/server.ts";

const VARIABLE = /\{env:([A-Za-z_]\w*)\}/g;
// Replacement runs on the raw file, so even an unclosed opener reaches to the next `}`, wherever that is.
const OPENER = /\{(?=env:|file:)/g;
/** On Windows these hold backslashes, with which a value breaks the JSON that it is pasted into. */
const WINDOWS_PATH = /^(HOME|HOMEPATH|USERPROFILE|(LOCAL)?APPDATA|PROGRAM(DATA|FILES)|SYSTEMROOT|WINDIR|TE?MP|PATH)$/i;

function configsIn(folder: string): string[] {
  return [join(folder, "opencode.jsonc"), join(folder, "opencode.json")];
}

/** OpenCode deep-merges every layer, even inside one entry. `layers` lists them strongest first. */
function serversIn(files: string[], layers: string[], beneath?: ServersLayout["beneath"]): ServersLayout {
  return {
    files,
    alsoReads: layers,
    beneath,
    format: "jsonc-template",
    at: ["mcp"],
    alsoAt: ["mcp", "servers"],
    // A value is pasted into the JSON text as it is.
    altersValues: { pattern: /["\\\n\r\t]/ },
    ignoredKeys: ["env", "args"],
    ignoredPlaces: [{ at: ["mcpServers"] }],
  };
}

/** Of the merged rules, the last one that matches decides. The older `tools` lies beneath `permission`. */
function skillPermission(configs: JsonObject[], name: string): Json | undefined {
  if (/[*?]/.test(name)) return undefined;
  const long = (rules: Json | undefined): JsonObject => isObject(rules) ? rules : rules ? { "*": rules } : {};
  const over = (key: string): JsonObject =>
    long(configs.map((config) => long(config[key])).reduceRight<Json | undefined>(merged, {}));
  const tools = Object.entries(over("tools")).map(([tool, isOn]) => [tool, isOn ? "allow" : "deny"]);
  const matching = (rules: Json | undefined, text: string): Json[] =>
    Object.entries(long(rules)).filter(([pattern]) => {
      const source = pattern.replace(/[.+^${}()|[\]\\]/g, "\\$&").replaceAll("*", ".*").replaceAll("?", ".");
      return new RegExp(`^${source}$`, "s").test(text);
    }).map(([, rule]) => rule);
  const permission = merged(Object.fromEntries(tools), over("permission"));
  return matching(permission, "skill").flatMap((rules) => matching(rules, name)).at(-1) ?? "allow";
}

function locate({ userHome, home, project, env }: Location): Layout {
  const defaultFolder = join(env.XDG_CONFIG_HOME || join(userHome, ".config"), "opencode");
  const dotFolder = join(userHome, ".opencode");
  const defaults = configsIn(defaultFolder);
  // OPENCODE_CONFIG and OPENCODE_CONFIG_DIR each add a layer; the usual files still load.
  const chosen = env.OPENCODE_CONFIG ? [resolve(env.OPENCODE_CONFIG)] : [];
  const layers = [...configsIn(dotFolder), ...chosen, ...defaults, join(defaultFolder, "config.json")];
  if (project) {
    const files = configsIn(project);
    return {
      servers: serversIn(files, [...configsIn(join(project, ".opencode")), ...files], {
        files: layers,
        loginKeys: ["oauth"],
      }),
      instructionRules: [{
        file: join(project, "CLAUDE.md"),
        maskedBy: [join(project, "AGENTS.md")],
        masksWhenEmpty: true,
      }],
    };
  }
  const folder = home ?? defaultFolder;
  const files = home ? configsIn(home) : defaults;
  return {
    home: folder,
    servers: home
      ? serversIn(files, files, { files: layers, off: { enabled: false }, loginKeys: ["oauth"] })
      : serversIn(chosen.length ? chosen : files, layers),
    skills: {
      dir: join(userHome, ".agents", "skills"),
      hide: {
        files: home || !chosen.length ? files : chosen,
        format: "jsonc-template",
        at: ["permission", "skill"],
        value: "deny",
        beneath: home ? { files: layers, settingOf: skillPermission } : undefined,
      },
      alsoReads: [
        ...[folder, join(userHome, ".claude"), dotFolder].map((root) => join(root, "skills")),
        join(folder, "skill"),
      ],
      projectDirs: [".opencode/skills", ".claude/skills", ".agents/skills"],
      rejects: [
        "no-front-matter",
        "invalid-yaml",
        "unquoted-symbol",
        "no-name",
        "no-description",
        "miscased-file",
        "dot-folder",
      ],
      dotFoldersIn: [".claude/skills", ".agents/skills"],
    },
    instructions: join(folder, "AGENTS.md"),
  };
}

function spell(value: Text): string | Unsupported {
  const plain = formatText(value);
  if (!plain.includes("{") && !plain.includes(ESCAPED_BRACE)) return plain;
  if (hasDefault(value)) return NO_DEFAULTS;
  if (holdsLiteral(value, ESCAPED_BRACE)) {
    return { unsupported: "a value holds the noncharacter U+FDD0" };
  }
  return value.map((piece) => typeof piece === "string" ? piece.replace(OPENER, ESCAPED_BRACE) : `{env:${piece.env}}`)
    .join("");
}

function read(source: string): Text | Unsupported {
  const value = parseText(source, VARIABLE);
  if (holdsLiteral(value, OPENER)) {
    return { unsupported: "it uses {file:…}, or an {env:…} that is no variable's name" };
  }
  return value.map((piece) => typeof piece === "string" ? piece.replaceAll(ESCAPED_BRACE, "{") : piece);
}

function decodeServer({ type, command, environment, cwd, url, headers }: Entry): { server: Server } | Unsupported {
  if (type === "remote") return readFields({ type: "http", url, headers }, read);
  if (type !== "local") return malformed('"type" must be local or remote');
  if (!isStringList(command)) return malformed('"command" must be a list of strings');
  // A key named `env` is silently ignored.
  return readFields({ command: command[0], args: command.slice(1), env: environment, cwd }, read);
}

/** The adapter for OpenCode. */
export const opencode: Adapter = {
  apiVersion: 1,
  id: "opencode",
  name: "OpenCode",
  target: "oc",
  launch: {
    command: "opencode",
    homeEnv: "OPENCODE_CONFIG_DIR",
    kitEnv: { XDG_DATA_HOME: "data", XDG_STATE_HOME: "state" },
  },
  locate,
  ownedKeys: ["type", "command", "environment", "cwd", "url", "headers"],

  encode(server, { name, os }) {
    // `mcp.servers` is also where the nested shape keeps its entries.
    if (name === "servers") return RESERVED_NAME;
    const keys = `${name} ${Object.keys(server.transport === "stdio" ? server.env : server.headers)}`;
    if (keys.search(OPENER) >= 0) return { unsupported: "it would expand part of a name" };
    const path = os === "windows" && variablesOf(server).find(({ env }) => WINDOWS_PATH.test(env));
    if (path) return { unsupported: `the backslashes in ${path.env} would break its whole config` };
    const written = writeFields(server, spell);
    if ("unsupported" in written) return written;
    // `remote` tries streamable HTTP and falls back to SSE, so one shape serves both.
    if (server.transport !== "stdio") return { entry: { type: "remote", ...written.entry } };
    const { command, args = [], env, cwd } = written.entry;
    const entry: Entry = { type: "local", command: [command].concat(args) };
    if (env) entry.environment = env;
    if (cwd !== undefined) entry.cwd = cwd;
    return { entry };
  },

  // The flat shape is switched off by `enabled`, the nested one by `disabled`.
  decode: (entry) => withSwitch(decodeServer(entry), entry.enabled === false || entry.disabled === true),
};
