// A credential stays with the agent that has it, until the user says otherwise.

import { assert, assertEquals, assertStringIncludes } from "@std/assert";
import { Home, SHARED, skillText } from "../support/home.ts";
import { entry, inClaude, sharingHome } from "../support/shared.ts";

const CANARY = ["ghp", "Zx81kQ7vLm20PdR5tYw3Nb64HsJ9cFa0UeGi"].join("_");

/** The files outside agb's private folders that hold the credential. */
function holders(home) {
  const files = Object.entries(home.snapshot({ skip: /agentbridge\/(sync-backups|conflicts)/ }));
  return files.filter(([, [content]]) => content.includes(CANARY)).map(([path]) => path);
}

async function assertNeverShown(home) {
  for (const args of [["plan", "--diff"], ["list"], ["history", "--json"], ["restore"]]) {
    assert(!(await home.agb(...args)).text.includes(CANARY), args.join(" "));
  }
}

const REMOVALS = {
  "by hand": (home) => home.editJson(`${SHARED}/mcp.json`, ({ mcpServers }) => delete mcpServers.hub),
  "with mcp remove": (home) => home.ok("mcp", "remove", "hub"),
};

for (const [how, remove] of Object.entries(REMOVALS)) {
  Deno.test(`a server imported with a variable and removed ${how} keeps its credential, and never spreads it`, async () => {
    using home = await sharingHome();
    inClaude(home, (servers) => servers.hub = { ...entry("hub.js"), env: { HUB_TOKEN: CANARY } });
    await home.ok("import", "hub");
    await home.sync();
    await remove(home);
    await home.sync();
    const aside = Object.entries(home.snapshot()).filter(([path]) => path.includes("set-aside"));
    assert(aside.some(([, [content]]) => content.includes(CANARY)), "its only copy must outlast the backups");
    for (const { id } of (await home.run("restore")).items) {
      await home.ok("restore", id);
      assertEquals(holders(home), []);
    }
    await assertNeverShown(home);
  });
}

Deno.test("init leaves instructions and skills that hold a credential where they are", async () => {
  const own = [".claude/CLAUDE.md", ".claude/skills/deploy/.env"];
  using home = new Home({
    ".claude.json": {},
    [own[0]]: `Push with ${CANARY}.\n`,
    [own[1]]: `TOKEN=${CANARY}\n`,
    ".claude/skills/deploy/SKILL.md": skillText("deploy"),
    ".codex/AGENTS.md": "Be brief.\n",
  });
  const { text } = await home.agb("init", "--yes");
  await home.agb("sync", "--skip-conflicts");
  assertEquals(holders(home).sort(), own);
  assertStringIncludes(text, "agb import AGENTS.md --allow-literal");
  await assertNeverShown(home);

  await home.writesNothing(2, "import", "deploy");
  await home.writesNothing(2, "resolve", "AGENTS.md", "--keep", "cc");
  await home.ok("import", "AGENTS.md", "deploy", "--allow-literal");
  await home.sync();
  assertEquals(home.read(".codex/AGENTS.md"), `Be brief.\n\nPush with ${CANARY}.\n`);
  assert(home.exists(".agents/skills/deploy/.env"));
});

Deno.test("an edit that brings a credential is held, and one beside a shared credential is not", async () => {
  using home = await sharingHome();
  const own = [".claude/CLAUDE.md", ".gemini/config/skills/x/notes.md"];
  for (const path of own) home.write(path, `Be kind.\n\nUse ${CANARY}\n`);
  const { status } = await home.sync();
  assertEquals([status["cc AGENTS.md"], status["ag x"], holders(home).sort()], ["held", "held", own]);

  await home.ok("import", "AGENTS.md", "x", "--allow-literal");
  await home.sync();
  for (const path of own) home.edit(path, (text) => `${text}More.\n`);
  const next = await home.sync();
  assertEquals([next.status["cc AGENTS.md"], next.status["ag x"]], ["pull", "pull"]);
});

Deno.test("placeholders and hashes in instructions are no credentials", async () => {
  using home = await sharingHome();
  const text = `Set token: YOUR_TOKEN, sk-xxxxxxxxxxxxxxxxxxxxxxxxxxxx or ghp_${"0".repeat(36)}.
See 9e0ced3b9b9c9a37a6e4028698afae6cbcd9ea0b and task-management-for-2024-Releases, sk-learn-is-a-library-for-python3.\n`;
  home.write(".claude/CLAUDE.md", text);
  await home.sync();
  assertEquals(home.read(".codex/AGENTS.md"), text);
});

Deno.test("a diff masks every word of a quoted password, and copes with lines made of signs", async () => {
  using home = await sharingHome({ targets: ["cc"] });
  const lines = [
    "Pass `--token`, then run `make`",
    'Use password: "correct horse battery" for staging',
    "a=".repeat(20_000),
    ": ".repeat(100_000),
  ];
  home.write(`${SHARED}/AGENTS.md`, lines.join("\n"));
  const { out } = await home.ok("plan", "--diff");
  assertStringIncludes(out, "then run `make`");
  assertStringIncludes(out, '+ Use password: "••• ••• •••" for staging');
});
