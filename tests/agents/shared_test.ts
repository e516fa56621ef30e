import { assertEquals } from "@std/assert";
import { claude, claudeAccount, codex, opencode, pi } from "./support/agents.ts";
import { assertDelivered, assertPrompted } from "./support/expect.ts";
import { createSandbox, stdioMock, sync, writeInHome } from "./support/sandbox.ts";

const SHARED = { targets: ["cc", "cx", "oc", "pi"], shared: "shared" };

Deno.test("a server added in Claude Code reaches Codex, OpenCode and Pi in one sync", async () => {
  using sandbox = createSandbox();
  // A scratch folder's random name could be taken for a credential, and the server held.
  const { command, args } = stdioMock(sandbox, "added");
  writeInHome(
    sandbox,
    "server.sh",
    `#!/bin/sh\nexec ${[command, ...args].map((word) => `'${word}'`).join(" ")} "$@"\n`,
  );
  Deno.chmodSync(`${sandbox.home}/server.sh`, 0o755);
  sandbox.env.PATH += `:${sandbox.home}`;
  writeInHome(sandbox, ".config/agentbridge/shared/mcp.json", { mcpServers: {} });
  await sync(sandbox, SHARED);

  const added = await claude.run(sandbox, ["mcp", "add", "-s", "user", "added", "--", "server.sh", "--verbose"]);
  assertEquals(added.code, 0, added.output);
  await sync(sandbox, SHARED);

  for (const agent of [codex, opencode, pi]) {
    assertDelivered(await agent.connect(sandbox), "added", { args: ["--verbose"] });
  }
});

Deno.test("the shared AGENTS.md reaches every agent", async () => {
  using sandbox = createSandbox();
  writeInHome(sandbox, ".config/agentbridge/shared/AGENTS.md", "Measure depths in fathoms.\n");
  await sync(sandbox, SHARED);
  for (const agent of [claude, codex, opencode, pi]) assertPrompted(await agent.prompt(sandbox), "depths in fathoms");
});

for (const [how, mode] of Object.entries({ "through a link": {}, "from a copy": { mode: "copy" } })) {
  Deno.test(`a second Claude account loads the first one's memory ${how}`, async () => {
    using sandbox = createSandbox();
    const memory = `.claude/projects/${sandbox.project.replace(/[^A-Za-z0-9]/g, "-")}/memory`;
    writeInHome(sandbox, `${memory}/MEMORY.md`, "- [Harbour](harbour.md) — the harbour closes at dusk\n");
    writeInHome(sandbox, `${memory}/harbour.md`, "---\nname: harbour\ndescription: Opening hours\n---\nDusk.\n");

    const profile = { targets: ["cc", "cc2"], memory: { share: ["cc", "cc2"], ...mode } };
    await sync(sandbox, profile, { cc2: { agent: "claude", home: "~/.claude-work" } });
    assertPrompted(await claudeAccount("cc2", ".claude-work").prompt(sandbox), "the harbour closes at dusk");
  });
}
