import { assertEquals, assertStringIncludes } from "@std/assert";
import { Home } from "../support/home.ts";
import { sharedServers } from "../support/shared.ts";

Deno.test("importing the version that init left with its agent is reported", async () => {
  using home = new Home({
    ".claude.json": { mcpServers: { same: { command: "first" } } },
    ".codex/config.toml": '[mcp_servers.same]\ncommand = "second"\n',
  });
  await home.ok("init", "--yes");
  await home.sync();
  assertEquals((await home.run("import", "same", "--from", "cx", "--dry-run")).status, { "cx same": "pull" });
  assertStringIncludes((await home.ok("import", "same", "--from", "cx")).out, "Imported.");
  assertEquals(sharedServers(home).same.command, "second");
});
