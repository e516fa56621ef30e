import { assertEquals } from "@std/assert";
import { SHIPPED_ADAPTERS } from "./support.ts";

const locate = (id, at) => SHIPPED_ADAPTERS[id].locate({ userHome: "/u", env: {}, os: "linux", ...at });

/** The servers file with its key, then the skills folder and the instructions file. */
const DEFAULTS = {
  "gemini": ["/u/.gemini/settings.json mcpServers", "/u/.gemini/skills", "/u/.gemini/GEMINI.md"],
  "copilot": ["/u/.copilot/mcp-config.json mcpServers", "/u/.copilot/skills", "/u/.copilot/copilot-instructions.md"],
  "cursor": ["/u/.cursor/mcp.json mcpServers", "/u/.cursor/skills", undefined],
  "vscode": ["/u/.config/Code/User/mcp.json servers", "/u/.agents/skills", undefined],
  "claude-desktop": ["/u/.config/Claude/claude_desktop_config.json mcpServers", undefined, undefined],
  "windsurf": [
    "/u/.codeium/windsurf/mcp_config.json mcpServers",
    "/u/.codeium/windsurf/skills",
    "/u/.codeium/windsurf/memories/global_rules.md",
  ],
  "zed": ["/u/.config/zed/settings.json context_servers", "/u/.agents/skills", "/u/.config/zed/AGENTS.md"],
};

for (const [id, { name }] of Object.entries(SHIPPED_ADAPTERS)) {
  Deno.test(`${name} has its default files`, () => {
    const { servers, skills, instructions } = locate(id, { env: { GEMINI_CLI_HOME: "/x", COPILOT_HOME: "/x" } });
    assertEquals([`${servers.files.at(-1)} ${servers.at}`, skills?.dir, instructions], DEFAULTS[id]);
  });
}

const MOVED = [
  ["gemini", { home: "/a" }, ["/a/.gemini/settings.json"]],
  ["copilot", { home: "/a" }, ["/a/mcp-config.json"]],
  ["vscode", { os: "darwin" }, ["/u/Library/Application Support/Code/User/mcp.json"]],
  ["vscode", { env: { XDG_CONFIG_HOME: "/x" } }, ["/x/Code/User/mcp.json"]],
  ["vscode", { env: { XDG_CONFIG_HOME: "relative" } }, ["/u/.config/Code/User/mcp.json"]],
  ["vscode", { env: { VSCODE_APPDATA: "/v", XDG_CONFIG_HOME: "/x" } }, ["/v/Code/User/mcp.json"]],
  ["claude-desktop", { os: "windows", env: { APPDATA: "/x", LOCALAPPDATA: "/l" } }, [
    "/l/Packages/Claude_pzs8sxrjxfjjc/LocalCache/Roaming/Claude/claude_desktop_config.json",
    "/x/Claude/claude_desktop_config.json",
  ]],
  ["claude-desktop", { os: "windows", home: "/a" }, ["/a/claude_desktop_config.json"]],
  ["windsurf", {}, ["/u/.config/devin/mcp_config.json", "/u/.codeium/windsurf/mcp_config.json"]],
  ["windsurf", { home: "/a" }, ["/a/mcp_config.json"]],
  ["zed", { os: "darwin", env: { XDG_CONFIG_HOME: "/x" } }, ["/u/.config/zed/settings.json"]],
  ["zed", { os: "windows" }, ["/u/AppData/Roaming/Zed/settings.json"]],
];

for (const [id, at, files] of MOVED) {
  Deno.test(`${id} finds its servers given ${JSON.stringify(at)}`, () =>
    assertEquals(locate(id, at).servers.files, files));
}
