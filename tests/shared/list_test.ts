import { assert, assertEquals } from "@std/assert";
import { Home, SHARED } from "../support/home.ts";
import { inClaude, sharingHome } from "../support/shared.ts";

Deno.test("mcp list has the server rows of list, and looks at no skill", async () => {
  using home = await sharingHome({ overrides: { cx: { skills: { x: { hidden: true } } } } });
  inClaude(home, (servers) => servers.own = { command: "own" });
  home.write(`${SHARED}/skills/stray/notes.md`, "");
  const [all, servers] = [await home.run("list"), await home.run("mcp", "list")];
  assertEquals(servers.items, all.items.filter(({ kind }) => kind === "mcp"));
  assert(all.warnings.some((warning) => warning.includes("stray")));
  assertEquals(servers.warnings, []);
});

Deno.test("a project's list shows what the agents read from the project's own files", async () => {
  using home = new Home({ "app/.mcp.json": { mcpServers: { tool: { command: "x" } } } });
  home.skill("app/.agents/skills/s");
  await home.ok("trust", "app", "--yes");
  await home.sync("--project", "app");
  assertEquals((await home.run("list", "--project", "app")).status, {
    "cc tool": "equivalent",
    "cx tool": "unchanged",
    "oc tool": "unchanged",
    "cc s": "unchanged",
    "cx s": "equivalent",
    "oc s": "equivalent",
  });
});
