import { Home, SHARED } from "./home.ts";

export const SKILL_DIRS = {
  cc: ".claude/skills",
  cx: ".agents/skills",
  ag: ".gemini/config/skills",
  pi: ".pi/agent/skills",
};
export const INSTRUCTION_FILES = {
  cc: ".claude/CLAUDE.md",
  cx: ".codex/AGENTS.md",
  oc: ".config/opencode/AGENTS.md",
  ag: ".gemini/config/AGENTS.md",
  pi: ".pi/agent/AGENTS.md",
};

export const entry = (...args) => ({ command: "node", args });

/** A home whose shared folder holds instructions, servers a to c and skills x to z, already synced. */
export async function sharingHome(profile = {}, rest = {}, files = {}) {
  const home = new Home(files);
  home.write(`${SHARED}/AGENTS.md`, "Be kind.\n");
  home.write(`${SHARED}/mcp.json`, { mcpServers: { a: entry("a"), b: entry("b"), c: entry("c") } });
  for (const name of ["x", "y", "z"]) home.skill(`${SHARED}/skills/${name}`);
  home.profile({ shared: "shared", ...profile }, rest);
  await home.sync();
  return home;
}

/** Changes Claude's servers, as `claude mcp add` and `remove` do. */
export function inClaude(home, change, file = ".claude.json") {
  home.editJson(file, ({ mcpServers }) => change(mcpServers));
}

export function sharedServers(home) {
  return home.json(`${SHARED}/mcp.json`).mcpServers;
}
