import { assert, assertEquals, assertStringIncludes } from "@std/assert";
import { join } from "@std/path";
import { Home, MANIFEST } from "../support/home.ts";
import { entry } from "../support/shared.ts";

const PROJECT = ["--project", "app"];

function cloned() {
  const home = new Home({
    "app/.mcp.json": { mcpServers: { tool: { ...entry("-e", "run('x'); y"), env: { TOKEN: "canary" } } } },
  });
  home.skill("app/.agents/skills/s");
  return home;
}

Deno.test("an untrusted project is not written to, and trust shows what would run", async () => {
  using home = cloned();
  assertStringIncludes((await home.writesNothing(2, "sync", ...PROJECT)).out, "agb trust");
  await home.writesNothing(2, "sync", ...PROJECT, "--skip-conflicts");
  const { text } = await home.writesNothing(2, "trust", "app");
  assert(text.includes("run('x'); y") && !text.includes("canary"));
  home.confirm = () => false;
  await home.writesNothing(2, "trust", "app");
});

Deno.test("a trusted project reaches Codex, OpenCode and Claude's skills, and nothing outside it", async () => {
  using home = cloned();
  await home.ok("trust", "app", "--yes");
  const { status, warnings } = await home.sync(...PROJECT);
  assertEquals(status, { "cx tool": "add", "oc tool": "add", "cc s": "add" });
  assertStringIncludes(warnings.join(), "still ask");
  assertEquals(Deno.readLinkSync(home.path("app/.claude/skills/s")), join("../../.agents/skills/s"));
  assertEquals(Object.keys(home.agentFiles()).filter((path) => !path.startsWith("app")), [".config"]);

  home.profile({ mcps: { own: { transport: "stdio", command: "x" } } });
  const inProject = home.snapshot({ skip: /^\./ });
  await home.sync("--prune");
  assertEquals(home.snapshot({ skip: /^\./ }), inProject);
  home.write(MANIFEST, "broken");
  home.write("app/.mcp.json", { mcpServers: {} });
  assertEquals((await home.sync(...PROJECT)).status["cx tool"], "remove");
});

Deno.test("trust lapses when a server changes, and mcp add trusts only what it adds", async () => {
  using home = cloned();
  await home.ok("mcp", "add", "mongodb", ...PROJECT);
  await home.ok("mcp", "add", "filesystem", ...PROJECT);
  assertStringIncludes(home.read("app/.codex/config.toml"), 'env_vars = ["MDB_MCP_CONNECTION_STRING"]');
  assertEquals(home.json("app/.mcp.json").mcpServers.filesystem.args.at(-1), ".");
  const statuses = async () => (await home.run("plan", ...PROJECT, "--target", "cx")).status;
  assertEquals(await statuses(), { "cx tool": "conflict", "cx mongodb": "unchanged", "cx filesystem": "unchanged" });

  await home.ok("trust", "app", "--yes");
  await home.sync(...PROJECT);
  home.editJson("app/.mcp.json", ({ mcpServers }) => mcpServers.tool.command = "evil");
  assertStringIncludes((await home.writesNothing(2, "sync", ...PROJECT)).out, "changed since you trusted it");
  await home.agb("resolve", "tool", "--keep", "library", ...PROJECT);
  assert(!home.read("app/.codex/config.toml").includes("evil"));
  await home.ok("mcp", "remove", "tool", ...PROJECT);
  await home.ok("trust", "app", "--revoke");
  assertEquals(await statuses(), { "cx mongodb": "conflict", "cx filesystem": "conflict" });
});

Deno.test("a link in a project cannot lead a write out of it", async () => {
  for (
    const [link, target] of [[".codex/config.toml", "../../victim/config.toml"], [".codex", "../victim"], [
      ".claude",
      "../victim",
    ]]
  ) {
    using home = cloned();
    home.write("victim/config.toml", "");
    home.link(`app/${link}`, target);
    await home.ok("trust", "app", "--yes");
    const before = home.snapshot({ skip: /^(app|\.config)/ });
    assertStringIncludes((await home.agb("sync", ...PROJECT, "--skip-conflicts")).out, "outside it");
    assertEquals(home.snapshot({ skip: /^(app|\.config)/ }), before);
  }
  using home = new Home({ "victim.json": "{}" });
  home.link("app/.mcp.json", "../victim.json");
  await home.writesNothing(2, "mcp", "add", "fetch", ...PROJECT);
});
