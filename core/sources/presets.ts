import type { JsonObject } from "../model/json.ts";

/** A ready server. */
export interface Preset {
  description: string;
  /** In the dialect of `mcp.json`. */
  entry: JsonObject;
}

const npx = (...args: string[]): JsonObject => ({ type: "stdio", command: "npx", args: ["-y", ...args] });
const uvx = (...args: string[]): JsonObject => ({ type: "stdio", command: "uvx", args });
const forward = (...names: string[]): JsonObject => Object.fromEntries(names.map((name) => [name, `\${${name}}`]));

export const PRESETS: ReadonlyMap<string, Preset> = new Map(Object.entries<Preset>({
  "filesystem": {
    description: "Files in the folder where the agent starts",
    entry: npx("@modelcontextprotocol/server-filesystem", "."),
  },
  "fetch": { description: "Web pages as Markdown", entry: uvx("mcp-server-fetch") },
  "git": { description: "Git repositories", entry: uvx("mcp-server-git") },
  "playwright": { description: "A browser to drive", entry: npx("@playwright/mcp@latest") },
  "context7": {
    description: "Current documentation of libraries",
    entry: { type: "http", url: "https://mcp.context7.com/mcp" },
  },
  "cloudflare-docs": {
    description: "Cloudflare's documentation",
    entry: { type: "http", url: "https://docs.mcp.cloudflare.com/mcp" },
  },
  "mysql": {
    description: "A MySQL database, read-only; set MYSQL_HOST, MYSQL_PORT, MYSQL_USER, MYSQL_PASS and MYSQL_DB",
    entry: {
      ...npx("@benborla29/mcp-server-mysql"),
      env: forward("MYSQL_HOST", "MYSQL_PORT", "MYSQL_USER", "MYSQL_PASS", "MYSQL_DB"),
    },
  },
  "mongodb": {
    description: "A MongoDB database, read-only; set MDB_MCP_CONNECTION_STRING",
    entry: { ...npx("mongodb-mcp-server@latest", "--readOnly"), env: forward("MDB_MCP_CONNECTION_STRING") },
  },
}));
