import { assert, assertEquals, assertStringIncludes } from "@std/assert";
import { entry, sharingHome } from "../support/shared.ts";
import { open } from "./support.ts";

Deno.test("a project is chosen, reviewed and trusted, and then has the same controls", async () => {
  using home = await sharingHome();
  home.write("shop/.mcp.json", { mcpServers: { db: entry("first") } });
  home.skill("shop/.agents/skills/deploy");
  const codex = () => home.read("shop/.codex/config.toml");
  await using tab = await open(home, { view: "Project" });
  await tab.fill("Project folder", "~/nowhere");
  await tab.press("Open");
  await tab.sees("It is not a folder");
  await tab.audit();
  await tab.fill("Project folder", "~/shop");
  await tab.press("Open");
  await tab.sees('args: ["first"]');
  await tab.audit();
  assert(!home.exists("shop/.codex"));
  await tab.press("Trust and sync");
  await tab.told("Trusted and synced");
  assertStringIncludes(codex(), "first");
  assert(home.exists("shop/.claude/skills/deploy"));

  await tab.press("Add filesystem");
  await tab.told("Added filesystem");
  await tab.press("Add a server");
  await tab.fill("Name", "lint");
  await tab.fill("Program", "linter");
  await tab.page.keyboard.press("Enter");
  await tab.told("Added lint");
  await tab.press("Remove filesystem");
  await tab.told("Removed filesystem");
  assertEquals(codex().match(/(?<=^\[mcp_servers\.)\w+/gm), ["db", "lint"]);
  assertEquals(Object.keys(home.servers("cx")), ["a", "b", "c"]);
  await tab.audit();

  home.edit("shop/.mcp.json", (text) => text.replace("first", "second"));
  await tab.sees("Not trusted");
  assert(!codex().includes("second"));
  await tab.press("Trust and sync");
  await tab.told("Trusted and synced");
  assertStringIncludes(codex(), "second");
  await tab.press("Revoke trust");
  await tab.told("No longer trusted");
  await home.writesNothing(2, "sync", "--project", "shop");
});
