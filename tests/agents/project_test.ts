import { assertEquals } from "@std/assert";
import { existsSync } from "@std/fs";
import { join } from "@std/path";
import { codex } from "./support/agents.ts";
import { assertPrompted } from "./support/expect.ts";
import { runOffline, stdioMock, writeInHome } from "./support/sandbox.ts";
import { AGB, mustRunOffline, sandboxWithAgents } from "./support/through_agb.ts";

const serversIn = ({ seen }) => seen.flatMap(({ tag }) => tag ?? []);

Deno.test("Codex starts a project's server only once both agb and Codex trust it", async () => {
  using sandbox = sandboxWithAgents();
  const config = join(sandbox.project, ".codex/config.toml");
  const sync = [...AGB, "sync", "--project", ".", "--skip-conflicts"];
  function declare(...tags) {
    const mcpServers = Object.fromEntries(tags.map((tag) => [tag, stdioMock(sandbox, tag)]));
    Deno.writeTextFileSync(join(sandbox.project, ".mcp.json"), JSON.stringify({ mcpServers }));
  }

  declare("reviewed");
  const refused = await runOffline(sandbox, sync);
  assertEquals([refused.code, refused.seen, existsSync(config)], [2, [], false], refused.output);

  await mustRunOffline(sandbox, [...AGB, "trust", ".", "--yes"]);
  declare("reviewed", "unreviewed");
  assertEquals((await runOffline(sandbox, sync)).seen, []);
  assertEquals(Deno.readTextFileSync(config).match(/^\[.*/gm), ["[mcp_servers.reviewed]"]);
  const wary = await codex.prompt(sandbox);
  assertPrompted(wary, "hi");
  assertEquals(serversIn(wary), []);

  writeInHome(sandbox, ".codex/config.toml", `[projects."${sandbox.project}"]\ntrust_level = "trusted"\n`);
  assertEquals(serversIn(await codex.prompt(sandbox)), ["reviewed"]);
});
