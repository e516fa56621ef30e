import { assertEquals } from "@std/assert";
import { BUILT_IN } from "../../adapters/mod.ts";

/** Compares paths as if they were written with `/` and had no drive letter. */
function assertPaths(actual, expected) {
  assertEquals(actual.map((path) => path.replace(/^[A-Z]:/, "").replaceAll("\\", "/")), expected);
}

function locate(target, at = {}) {
  return BUILT_IN.find((adapter) => adapter.target === target).locate({ userHome: "/u", env: {}, os: "linux", ...at });
}

/** Where servers, skills and instructions go when no file exists yet. */
function places(target, at = {}) {
  const { servers, skills, instructions } = locate(target, at);
  return [servers?.files.at(-1), skills?.dir, instructions].filter(Boolean);
}

const DEFAULTS = {
  cc: ["/u/.claude.json", "/u/.claude/skills", "/u/.claude/CLAUDE.md"],
  cx: ["/u/.codex/config.toml", "/u/.agents/skills", "/u/.codex/AGENTS.md"],
  oc: ["/u/.config/opencode/opencode.json", "/u/.agents/skills", "/u/.config/opencode/AGENTS.md"],
  ag: ["/u/.gemini/config/mcp_config.json", "/u/.gemini/config/skills", "/u/.gemini/config/AGENTS.md"],
  pi: ["/u/.pi/agent/mcp.json", "/u/.pi/agent/skills", "/u/.pi/agent/AGENTS.md"],
};
const ACCOUNTS = {
  cc: ["/a/.claude.json", "/a/skills", "/a/CLAUDE.md"],
  cx: ["/a/config.toml", "/u/.agents/skills", "/a/AGENTS.md"],
  oc: ["/a/opencode.json", "/u/.agents/skills", "/a/AGENTS.md"],
  ag: ["/a/mcp_config.json", "/a/skills", "/a/AGENTS.md"],
  pi: ["/a/mcp.json", "/a/skills", "/a/AGENTS.md"],
};
const PROJECTS = {
  cc: ["/p/.mcp.json", "/p/.claude/skills"],
  cx: ["/p/.codex/config.toml"],
  oc: ["/p/opencode.json"],
  ag: [],
  pi: [],
};

for (const { name, target, launch } of BUILT_IN) {
  Deno.test(`${name} has its default files whatever the shell's account variable says`, () => {
    assertPaths(places(target, { env: { [launch.homeEnv ?? "UNUSED"]: "/elsewhere" } }), DEFAULTS[target]);
  });
  Deno.test(`${name} follows an account's home`, () => {
    assertPaths(places(target, { home: "/a", env: { OPENCODE_CONFIG: "/elsewhere.json" } }), ACCOUNTS[target]);
  });
  Deno.test(`${name} has its project files`, () => assertPaths(places(target, { project: "/p" }), PROJECTS[target]));
}

Deno.test("a Claude home of ~/.claude is the default account unless it holds a config of its own", () => {
  assertPaths(locate("cc", { home: "/u/.claude/" }).servers.files, [
    "/u/.claude/.config.json",
    "/u/.claude/.claude.json",
    "/u/.claude.json",
  ]);
});

Deno.test("OpenCode prefers an existing opencode.jsonc, under XDG_CONFIG_HOME", () => {
  const { files } = locate("oc", { env: { XDG_CONFIG_HOME: "/x" } }).servers;
  assertPaths(files, ["/x/opencode/opencode.jsonc", "/x/opencode/opencode.json"]);
});

Deno.test("OPENCODE_CONFIG is written to, and the other layers are still read, strongest first", () => {
  const { files, alsoReads } = locate("oc", { env: { OPENCODE_CONFIG: "/o.json" } }).servers;
  assertPaths(files, ["/o.json"]);
  assertPaths(alsoReads, [
    "/u/.opencode/opencode.jsonc",
    "/u/.opencode/opencode.json",
    "/o.json",
    "/u/.config/opencode/opencode.jsonc",
    "/u/.config/opencode/opencode.json",
    "/u/.config/opencode/config.json",
  ]);
});

Deno.test("only Claude's servers flow back, and only Antigravity's skills are copies", () => {
  const targets = Object.keys(DEFAULTS);
  assertEquals(targets.filter((target) => locate(target).servers.twoWay), ["cc"]);
  assertEquals(targets.filter((target) => locate(target).skills.copy), ["ag"]);
});

Deno.test("Pi takes a-b and a_b for one name", () => {
  assertEquals(["a-b", "a_b", "ab"].map(locate("pi").servers.nameKey), ["a_b", "a_b", "ab"]);
});
