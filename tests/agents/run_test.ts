import { assert, assertEquals, assertStringIncludes } from "@std/assert";
import { existsSync } from "@std/fs";
import { join } from "@std/path";
import { MANIFEST } from "../support/home.ts";
import { assertDelivered } from "./support/expect.ts";
import { stdioMock, writeInHome } from "./support/sandbox.ts";
import { AGB, memoryOf, mustRunOffline, sandboxWithAgents, WITH_SAVING_MODEL } from "./support/through_agb.ts";

/** A profile with one server, and the account `work` of an agent in `~/work`. */
function withAccount(agent, profile = {}) {
  const sandbox = sandboxWithAgents();
  const main = { targets: ["work"], mcps: { docs: { transport: "stdio", ...stdioMock(sandbox, "docs") } }, ...profile };
  const accounts = { work: { agent, home: "~/work" } };
  writeInHome(sandbox, MANIFEST, { accounts, setup: { version: 1, profiles: { main } } });
  return sandbox;
}

const SHARING_MEMORY = { targets: ["cc", "work"], memory: { share: ["cc", "work"] } };
const SAVE = ["-p", "Remember this.", "--permission-mode", "default", "--output-format", "json"];

Deno.test("a second Claude account saves a memory in the first one's folder, without asking", async () => {
  using sandbox = withAccount("claude", SHARING_MEMORY);
  const memory = join(".claude", memoryOf(sandbox.project));
  const fact = join(sandbox.home, memory, "fact.md");
  writeInHome(sandbox, join(memory, "MEMORY.md"), "- An earlier fact\n");
  async function requestsOf(command, env) {
    const { output } = await mustRunOffline(sandbox, [...WITH_SAVING_MODEL, ...command, ...SAVE], { env });
    return JSON.parse(output.split("\n")[0]).permission_denials.map(({ tool_name }) => tool_name);
  }

  assertEquals(await requestsOf([...AGB, "run", "work", "--"]), []);
  assertEquals(Deno.readTextFileSync(fact), "Saved.\n");

  // Started by itself, it does ask, which under `-p` is a refusal.
  Deno.removeSync(fact);
  assertEquals(await requestsOf(["claude"], { CLAUDE_CONFIG_DIR: join(sandbox.home, "work") }), ["Write"]);
  assert(!existsSync(fact));
});

Deno.test("Claude Code's subcommands work behind the added --settings", async () => {
  using sandbox = withAccount("claude", SHARING_MEMORY);
  assertStringIncludes((await mustRunOffline(sandbox, [...AGB, "run", "cc", "--", "mcp", "list"])).output, "docs: ");
});

Deno.test("run points Codex at an account's home", async () => {
  using sandbox = withAccount("codex");
  const { output } = await mustRunOffline(sandbox, [...AGB, "run", "work", "--", "mcp", "list", "--json"]);
  assertStringIncludes(output, '"name": "docs"');
  assert(!existsSync(join(sandbox.home, ".codex")));
});

for (const [agent, name] of Object.entries({ opencode: "OpenCode", pi: "Pi" })) {
  Deno.test(`run points ${name} at an account's home`, async () => {
    using sandbox = withAccount(agent);
    assertDelivered(await mustRunOffline(sandbox, [...AGB, "run", "work", "--", "mcp", "list"]), "docs");
  });
}
