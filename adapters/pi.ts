// Pi. The quirks were observed in 1.11.0.

import {
  type Adapter,
  type Layout,
  type Location,
  malformed,
  type Os,
  type Unsupported,
} from "../core/model/adapter.ts";
import {
  hasDefault,
  isLiteral,
  NO_DEFAULTS,
  NO_SSE,
  readFields,
  readLiteral,
  RUNS_COMMAND,
  spellLiteral,
  withSwitch,
  writeFields,
} from "../core/model/fields.ts";
import { join } from "../core/model/paths.ts";
import { type Field, formatText, type Text, text, type Variable } from "../core/model/server.ts";
import { decodeForPackage, encodeForPackage, PACKAGE_KEYS, usesPackage } from "./pi_mcp_adapter.ts";

const LEGAL_NAME = /^[\w-]+$/;
// In `env` and `headers`: an escape, `${X}`, `$X`, then what stays as it is.
const TOKEN = /\$([$!])|\$\{([A-Za-z_]\w*)\}|\$([A-Za-z_]\w*)|\$\{[^}]*\}|[^$]+|\$/g;
// Pi tidies the path that it makes from `~/…`, so only one that is tidy already arrives as declared.
const TIDY_HOME_PATH = /^\$\{HOME\}((\/(?!\.\.?(\/|$))[^/]+)*)$/;

function locate({ userHome, home = join(userHome, ".pi", "agent"), project }: Location): Layout {
  // It loads the first of these that exists.
  const [override, usual, claude] = ["AGENTS.override.md", "AGENTS.md", "CLAUDE.md"]
    .map((name) => join(project ?? home, name));
  const instructionRules = [
    { file: usual, maskedBy: [override], masksWhenEmpty: true },
    { file: claude, maskedBy: [override, usual], masksWhenEmpty: true },
  ];
  if (project) return { instructionRules };
  return {
    home,
    servers: {
      files: [join(home, "mcp.json")],
      format: "json",
      at: ["mcpServers"],
      // Tool names are made from server names, with `-` as `_`.
      nameKey: (name) => name.replaceAll("-", "_"),
      settings: join(home, "settings.json"),
      // Its own client obeys the first and pi-mcp-adapter the second; neither obeys both.
      ignoredKeys: ["enabled", "disabled"],
    },
    skills: {
      dir: join(home, "skills"),
      alsoReads: [join(userHome, ".agents", "skills")],
      hide: {
        files: [join(home, "settings.json")],
        format: "json",
        at: ["skills"],
        // The pattern is matched against paths, though Pi calls a skill by the name in its front matter.
        element: "!{name}",
        byFolder: true,
        alsoElements: ["-skills/{name}", "-skills/{name}/SKILL.md", "-{file}"],
      },
      projectDirs: [".pi/skills", ".agents/skills"],
      rejects: ["no-front-matter", "invalid-yaml", "unquoted-colon", "unquoted-symbol", "no-description", "dot-folder"],
      prefers: join(home, "skills"),
    },
    instructions: usual,
    instructionRules,
  };
}

function startsAtHome(source: string, os: Os): boolean {
  return source === "~" || source.startsWith("~/") || (os === "windows" && source.startsWith("~\\"));
}

function spell(value: Text, field: Field, os: Os): string | Unsupported {
  if (field === "url") return spellLiteral(value, field);
  if (field !== "env" && field !== "headers") return spellPath(value, field, os);
  if (hasDefault(value)) return NO_DEFAULTS;
  // `$word` would be a variable, and a leading `!` would run a shell command.
  const pieces = value.map((piece) =>
    typeof piece === "string" ? piece.replaceAll("$", () => "$$") : `\${${piece.env}}`
  );
  return pieces.join("").replace(/^!/, () => "$!");
}

// In the command, its arguments and `cwd`, Pi expands a leading `~`, with no way to escape it, and nothing else.
function spellPath(value: Text, field: Field, os: Os): string | Unsupported {
  const fromHome = os !== "windows" && typeof value[0] === "object" && isLiteral(value.slice(1)) &&
    TIDY_HOME_PATH.exec(formatText(value));
  if (fromHome) return `~${fromHome[1]}`;
  const source = spellLiteral(value, field);
  const expands = typeof source === "string" && startsAtHome(source, os);
  return expands ? { unsupported: `it would replace a leading ~ in "${field}"` } : source;
}

function read(source: string, field: Field, os: Os): Text | Unsupported {
  if (field !== "env" && field !== "headers") {
    if (field === "url" || !startsAtHome(source, os)) return readLiteral(source);
    return text({ env: os === "windows" ? "USERPROFILE" : "HOME" }, source.slice(1));
  }
  if (source.startsWith("!")) return RUNS_COMMAND;
  const toPiece = ([whole, escaped, braced, bare]: string[]): string | Variable =>
    braced || bare ? { env: braced || bare } : escaped ?? whole;
  return text(...Array.from(source.matchAll(TOKEN), toPiece));
}

/** The adapter for Pi. */
export const pi: Adapter = {
  apiVersion: 1,
  id: "pi",
  name: "Pi",
  target: "pi",
  launch: { command: "pi", homeEnv: "PI_CODING_AGENT_DIR" },
  locate,
  ownedKeys: ["type", "command", "args", "env", "cwd", "url", "headers", ...PACKAGE_KEYS],

  encode(server, { name, os, settings }) {
    if (!LEGAL_NAME.test(name)) return { unsupported: "its server names hold only letters, digits, _ and -" };
    if (usesPackage(settings)) return encodeForPackage(server);
    return server.transport === "sse" ? NO_SSE : writeFields(server, (value, field) => spell(value, field, os));
  },

  decode(entry, { os, settings }) {
    if (usesPackage(settings)) return withSwitch(decodeForPackage(entry), entry.disabled === true);
    if (entry.type === "sse") return malformed(NO_SSE.unsupported);
    const type = entry.type ?? (entry.url === undefined ? "stdio" : "http");
    const decoded = readFields({ ...entry, type }, (source, field) => read(source, field, os));
    return withSwitch(decoded, entry.enabled === false);
  },
};
