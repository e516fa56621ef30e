// A home with something of everything in it, for pictures of the page.

import { dirname, join } from "@std/path";

const SHARED = ".config/agentbridge/shared";

const SERVERS = {
  "docs": { type: "http", url: "https://docs.example.com/mcp" },
  "filesystem": { command: "npx", args: ["-y", "@modelcontextprotocol/server-filesystem", "."] },
  "playwright": { command: "npx", args: ["-y", "@playwright/mcp@latest"] },
  "tickets": { command: "uvx", args: ["tickets-mcp", "--board", "platform"] },
};

const SKILLS = {
  "code-review": "Review a diff for bugs and missing tests",
  "release-notes": "Write release notes from merged changes",
};

const MANIFEST = {
  accounts: { work: { agent: "claude", home: "~/.claude-work" } },
  setup: {
    version: 1,
    profiles: {
      development: {
        targets: ["cc", "work", "cx", "oc", "pi"],
        shared: "shared",
        overrides: {
          work: { mcps: { playwright: { enabled: false } } },
          cx: { skills: { "release-notes": { hidden: true } } },
        },
        memory: { share: ["cc", "work"] },
      },
    },
  },
};

/** Fills `home`. `sync` runs agb's sync there. Afterwards there are pending changes, a conflict and an unmanaged item. */
export async function makeDemo(home: string, sync: () => unknown): Promise<void> {
  function write(path: string, content: string | object): void {
    Deno.mkdirSync(dirname(join(home, path)), { recursive: true });
    Deno.writeTextFileSync(join(home, path), typeof content === "string" ? content : JSON.stringify(content, null, 2));
  }
  write(".config/agentbridge/config.json", MANIFEST);
  write(`${SHARED}/mcp.json`, { mcpServers: SERVERS });
  write(`${SHARED}/AGENTS.md`, "# Working agreements\n\n- Run the tests before each commit.\n- Keep changes small.\n");
  for (const [name, description] of Object.entries(SKILLS)) {
    write(`${SHARED}/skills/${name}/SKILL.md`, `---\nname: ${name}\ndescription: ${description}\n---\n`);
  }
  write(".claude/projects/-code-shop/memory/MEMORY.md", "- The shop deploys on Tuesdays.\n");
  write(".codex/config.toml", '[mcp_servers.sqlite]\ncommand = "uvx"\nargs = ["mcp-server-sqlite"]\n');
  await sync();

  const metrics = { type: "sse", url: "https://metrics.example.com/sse" };
  const tickets = { ...SERVERS.tickets, args: ["tickets-mcp", "--board", "payments"] };
  write(`${SHARED}/mcp.json`, { mcpServers: { ...SERVERS, metrics, tickets } });
  const codex = Deno.readTextFileSync(join(home, ".codex/config.toml"));
  write(".codex/config.toml", codex.replace("platform", "mobile"));
}
