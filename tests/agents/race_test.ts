// Syncs race the real `claude mcp add` for one file. AGB_RACE_ROUNDS sets how many servers Claude adds.

import { assert, assertEquals } from "@std/assert";
import { Home, stdio } from "../support/home.ts";
import { claude } from "./support/agents.ts";
import { createSandbox } from "./support/sandbox.ts";

const ROUNDS = Number(Deno.env.get("AGB_RACE_ROUNDS") ?? 50);

Deno.test("no update is lost on either side while syncs race claude mcp add", async () => {
  using sandbox = createSandbox();
  using scratch = new Home();
  const home = Object.assign(Object.create(scratch), { dir: sandbox.home });
  const theirs = Array.from({ length: ROUNDS }, (_, round) => `theirs${round}`);

  let isAdding = true;
  async function addAll() {
    for (const name of theirs) {
      if (!isAdding) return;
      const { code, output } = await claude.run(sandbox, ["mcp", "add", "--scope", "user", name, "--", "node", name]);
      assertEquals(code, 0, output);
    }
  }

  let syncs = 0;
  async function syncMeanwhile() {
    while (isAdding) {
      home.profile({ targets: ["cc"], mcps: { ours: stdio(`v${++syncs}`) } });
      await home.ok("sync");
      // Time for a write of Claude's that began before the sync to land on top of it.
      await new Promise((resolve) => setTimeout(resolve, 10));
      assertEquals(home.servers("cc").ours.args, [`v${syncs}`]);
    }
  }

  const sides = [addAll, syncMeanwhile].map((side) => side().finally(() => isAdding = false));
  await Promise.allSettled(sides);
  await Promise.all(sides);
  assertEquals(Object.keys(home.servers("cc")).sort(), ["ours", ...theirs].sort());
  assertEquals(home.servers("cc").ours.args, [`v${syncs}`]);
  assert(!home.exists(".claude.json.lock"));
  console.log(`${ROUNDS} additions raced ${syncs} syncs`);
});
