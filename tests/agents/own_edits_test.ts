// The agents' own commands rewrite the same files between syncs.

import { assertEquals } from "@std/assert";
import { codex, opencode } from "./support/agents.ts";
import { assertDelivered, namesWith } from "./support/expect.ts";
import { createSandbox, stdioMock, sync } from "./support/sandbox.ts";

for (const agent of [codex, opencode]) {
  Deno.test(`a server from ${agent.name}'s own mcp add survives a sync that updates ours`, async () => {
    using sandbox = createSandbox({ TOKEN: "token-value" });
    const profile = (version) => ({
      targets: [agent.target],
      mcps: {
        ours: { transport: "stdio", ...stdioMock(sandbox, "ours", [version, "{env:TOKEN}"]), envVars: ["TOKEN"] },
      },
    });
    await sync(sandbox, profile("v1"));

    const { command, args } = stdioMock(sandbox, "theirs");
    const added = await agent.run(sandbox, ["mcp", "add", "theirs", "--", command, ...args]);
    assertEquals(added.code, 0, added.output);
    assertEquals(namesWith(await sync(sandbox, profile("v2")), agent.target, "update"), ["ours"]);

    const run = await agent.connect(sandbox);
    assertDelivered(run, "ours", { args: ["v2", "{env:TOKEN}"], env: { TOKEN: "token-value" } });
    assertDelivered(run, "theirs");
  });
}
