import { claude, claudeAccount, codex, opencode, pi } from "./support/agents.ts";
import { assertPrompted } from "./support/expect.ts";
import { createSandbox, sync, writeInHome } from "./support/sandbox.ts";

const ACCOUNTS = { cc2: { agent: "claude", home: "~/.claude-work" } };

// One target at a time, since some agents also read the others' skill folders.
for (const agent of [claude, claudeAccount("cc2", ".claude-work"), codex, opencode, pi]) {
  Deno.test(`${agent.name} lists a synced skill`, async () => {
    using sandbox = createSandbox();
    writeInHome(
      sandbox,
      "library/tide-tables/SKILL.md",
      "---\nname: tide-tables\ndescription: Reads tides\n---\nGo.\n",
    );
    const skills = { "tide-tables": { path: "~/library/tide-tables" } };
    await sync(sandbox, { targets: [agent.target], skills }, ACCOUNTS);
    assertPrompted(await agent.prompt(sandbox), "tide-tables");
  });
}
