// Pi. The quirks were observed in 1.11.0.

import { join } from "@std/path";
import type { Adapter, Layout, Location, Unsupported } from "../core/model/adapter.ts";
import { type Text, text, type Variable } from "../core/model/server.ts";
import {
  type Field,
  hasDefault,
  NO_DEFAULTS,
  NO_SSE,
  readFields,
  readLiteral,
  spellLiteral,
  withSwitch,
  writeFields,
} from "./fields.ts";

const LEGAL_NAME = /^[\w-]+$/;
const TOKEN = /\$([$!])|\$\{([A-Za-z_]\w*)\}|\$([A-Za-z_]\w*)|[^$]+|\$/g;

function locate({ userHome, home = join(userHome, ".pi", "agent"), project }: Location): Layout {
  if (project) return {};
  return {
    home,
    servers: {
      files: [join(home, "mcp.json")],
      format: "json",
      at: ["mcpServers"],
      nameKey: (name) => name.replaceAll("-", "_"),
      settings: join(home, "settings.json"),
    },
    skills: { dir: join(home, "skills"), alsoReads: [join(userHome, ".agents", "skills")] },
    instructions: join(home, "AGENTS.md"),
  };
}

function spell(value: Text, field: Field): string | Unsupported {
  if (field !== "env" && field !== "headers") {
    const source = spellLiteral(value, field);
    const expands = typeof source === "string" && /^~($|\/)/.test(source);
    return expands ? { unsupported: `it would replace a leading ~ in "${field}"` } : source;
  }
  if (hasDefault(value)) return NO_DEFAULTS;
  return value.map((piece) => typeof piece === "string" ? piece.split("$").join("$$") : `\${${piece.env}}`)
    .join("").replace(/^!/, "$$!");
}

function read(source: string, field: Field): Text | Unsupported {
  if (field !== "env" && field !== "headers") return readLiteral(source);
  if (source.startsWith("!")) return { unsupported: "it gets a value by running a command" };
  return text(
    ...Array.from(
      source.matchAll(TOKEN),
      ([whole, escaped, braced, bare]): string | Variable =>
        braced ?? bare ? { env: braced ?? bare } : escaped ?? whole,
    ),
  );
}

/** The adapter for Pi. */
export const pi: Adapter = {
  apiVersion: 1,
  id: "pi",
  name: "Pi",
  launch: { command: "pi", homeEnv: "PI_CODING_AGENT_DIR" },
  target: "pi",
  locate,
  ownedKeys: ["type", "command", "args", "env", "cwd", "url", "headers"],

  encode(server, { name }) {
    if (!LEGAL_NAME.test(name)) return { unsupported: "its server names hold only letters, digits, _ and -" };
    return server.transport === "sse" ? NO_SSE : writeFields(server, spell);
  },

  decode(entry) {
    const type = entry.type ?? (entry.url === undefined ? "stdio" : "http");
    return withSwitch(readFields({ ...entry, type }, read), entry.enabled === false);
  },
};
