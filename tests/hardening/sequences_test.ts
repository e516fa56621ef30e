// Sequences of ordinary actions that once lost something, or never came to rest.

import { assert, assertEquals, assertStringIncludes } from "@std/assert";
import { HAS_MODES, Home, SHARED, stdio } from "../support/home.ts";
import { entry, sharedServers, sharingHome } from "../support/shared.ts";

const POSIX = { ignore: !HAS_MODES };
const ACCOUNTS = { accounts: { cc2: { agent: "claude", home: "~/.claude-work" } } };
const [FIRST, SECOND] = [".claude/projects/-app/memory", ".claude-work/projects/-app/memory"];

Deno.test("memory that was skipped as a conflict is not taken for deleted afterwards", async () => {
  using home = new Home({
    [`${FIRST}/ADR.md`]: "Decisions.\n",
    [`${FIRST}/MEMORY.md`]: "- one\n",
    [`${SECOND}/MEMORY.md`]: new Uint8Array([0x2d, 0x20, 0xe9, 0x0a]),
  });
  home.profile({ targets: ["cc", "cc2"], memory: { share: ["cc", "cc2"], mode: "copy" } }, ACCOUNTS);
  assertEquals((await home.agb("sync", "--skip-conflicts")).code, 2);
  home.write(`${SECOND}/MEMORY.md`, "- é\n");
  await home.sync();
  for (const folder of [FIRST, SECOND]) assertEquals(home.read(`${folder}/ADR.md`), "Decisions.\n");
});

Deno.test("instructions with doubled carriage returns or byte order marks settle in one sync", async () => {
  using home = await sharingHome();
  for (const text of ["One.\r\r\nTwo.\r\r\n", "\uFEFF\uFEFFThree.\n"]) {
    home.write(`${SHARED}/AGENTS.md`, text);
    await home.sync();
    assertEquals(home.read(`${SHARED}/AGENTS.md`), text);
  }
});

Deno.test("undo takes back a change of the executable bit alone", POSIX, async () => {
  using home = new Home({ "up/tool/go.sh": "true\n" });
  home.skill("up/tool");
  home.write(`${SHARED}/AGENTS.md`, "");
  home.profile({ targets: ["ag"], shared: "shared" });
  await home.ok("skill", "add", "~/up/tool");
  const modes = () => [SHARED, ".gemini/config"].map((dir) => home.lstat(`${dir}/skills/tool/go.sh`).mode & 0o100);
  Deno.chmodSync(home.path("up/tool/go.sh"), 0o755);
  home.write("up/tool/CHANGES.md", "The script runs by itself.\n");
  await home.ok("skill", "update");
  assertEquals(modes(), [0o100, 0o100]);
  await home.ok("undo");
  assertEquals(modes(), [0, 0]);

  Deno.chmodSync(home.path(SHARED, "skills/tool/go.sh"), 0o755);
  await home.sync();
  await home.ok("undo");
  assertEquals(modes(), [0o100, 0]);
});

Deno.test("resolve says that something is set aside only if restore has it", async () => {
  using home = new Home({ ".claude/skills/x/notes.txt": "Mine.\n" });
  home.skill(`${SHARED}/skills/x`);
  home.profile({ targets: ["cc"], shared: "shared" });
  const { changes: [{ reason }] } = await home.run("resolve", "x", "--keep", "library");
  assertEquals((await home.run("restore")).items, []);
  assertStringIncludes(reason, "agb undo");
  await home.ok("undo");
  assertEquals(home.read(".claude/skills/x/notes.txt"), "Mine.\n");
});

Deno.test("a server removed from a project is never restored into every agent", async () => {
  using home = await sharingHome();
  home.write("app/.mcp.json", { mcpServers: { theirs: entry("theirs.js") } });
  await home.ok("mcp", "remove", "theirs", "--project", "app");
  assertStringIncludes((await home.writesNothing(2, "restore", "theirs")).text, "agb trust");
  await home.ok("trust", "app", "--yes");
  await home.ok("restore", "theirs");
  assert(!home.exists("app/.codex"), "it is not trusted yet");
  assertEquals(home.json("app/.mcp.json").mcpServers, { theirs: entry("theirs.js") });
  assert(!("theirs" in sharedServers(home)));
});

Deno.test("servers with odd names and values reach every agent that can hold them", async () => {
  for (const [name, arg] of [["a\nb", "x"], ["__proto__", "x"], ["", "x"], ["../up", "x"]]) {
    using home = await sharingHome();
    home.edit(
      `${SHARED}/mcp.json`,
      (text) => text.replace('"a":', `${JSON.stringify(name)}: ${JSON.stringify(entry(arg))}, "a":`),
    );
    home.write(`${SHARED}/AGENTS.md`, "New.\n");
    const { code, text } = await home.agb("sync", "--skip-conflicts");
    assertEquals(home.read(".codex/AGENTS.md"), "New.\n", text);
    await home.writesNothing(code, "sync", "--skip-conflicts");
  }
});

Deno.test("a file whose name is not UTF-8 is never lost", { ignore: Deno.build.os !== "linux" }, async () => {
  using home = await sharingHome();
  home.skill(".claude/skills/fresh");
  const sh = (script) => new Deno.Command("sh", { args: ["-c", script], cwd: home.dir }).outputSync().success;
  const file = `".claude/skills/fresh/$(printf 'caf\\351.txt')"`;
  assert(sh(`echo Mine >${file}`));
  home.write(`${SHARED}/AGENTS.md`, "New.\n");
  const { text } = await home.agb("sync", "--skip-conflicts");
  assert(sh(`test -s ${file}`));
  assertEquals(home.read(".codex/AGENTS.md"), "New.\n", text);
  assertStringIncludes(text, "not UTF-8");
});

Deno.test("a memory file where the other account has a folder is a conflict of that project alone", async () => {
  using home = new Home({ [`${FIRST}/notes`]: "A file.\n", [`${SECOND}/notes/a.md`]: "In a folder.\n" });
  for (const mode of ["link", "copy"]) {
    for (const share of [["cc", "cc2"], ["cc2", "cc"]]) {
      home.profile({ targets: ["cc", "cc2"], mcps: { docs: stdio(mode) }, memory: { share, mode } }, ACCOUNTS);
      const { text } = await home.agb("sync", "--skip-conflicts");
      assertEquals(home.servers("cc").docs?.args, [mode], text);
      assertEquals([home.read(`${FIRST}/notes`), home.read(`${SECOND}/notes/a.md`)], ["A file.\n", "In a folder.\n"]);
    }
  }
});

Deno.test("a repository in an agent's skill is set aside when the skill is replaced", async () => {
  using home = new Home({ ".claude/skills/x/.git/HEAD": "unpushed" });
  for (const folder of [".claude", SHARED]) home.skill(`${folder}/skills/x`);
  home.profile({ targets: ["cc"], shared: "shared" });
  await home.sync();
  const [{ path }] = (await home.run("restore")).items;
  assertEquals(Deno.readTextFileSync(`${path}/.git/HEAD`), "unpushed");
});

Deno.test("a memory index with carriage returns alone is joined by line", async () => {
  using home = new Home({ [`${FIRST}/MEMORY.md`]: "- one\n", [`${SECOND}/MEMORY.md`]: "# Index\r- one\r- two\r" });
  home.profile({ targets: ["cc"], memory: { share: ["cc", "cc2"] } }, ACCOUNTS);
  await home.sync();
  assertEquals(home.read(`${FIRST}/MEMORY.md`), "- one\n- two\n");
});

Deno.test("import says why it leaves a server that it cannot understand", async () => {
  using home = await sharingHome({}, {}, { ".claude.json": { mcpServers: { odd: { args: ["x"] } } } });
  assertStringIncludes((await home.writesNothing(0, "import")).text, '"odd" stays where it is: in cc');
  assertStringIncludes((await home.writesNothing(2, "import", "odd")).text, '"odd" cannot be imported');
});

Deno.test("an edit to memory survives the accounts being reordered and put back", async () => {
  using home = new Home({ [`${FIRST}/a.md`]: "One.\n" });
  const order = (...share) => home.profile({ targets: ["cc"], memory: { share, mode: "copy" } }, ACCOUNTS);
  order("cc", "cc2");
  await home.sync();
  order("cc2", "cc");
  await home.sync();
  home.write(`${FIRST}/a.md`, "Two.\n");
  await home.sync();
  home.write(`${SECOND}/a.md`, "One.\n");
  order("cc", "cc2");
  await home.agb("sync");
  assertEquals(home.read(`${SECOND}/a.md`), "One.\n");
});

Deno.test("pruning spares a copy that has become the source of another skill", async () => {
  using home = new Home();
  home.skill("skills/x");
  home.profile({ targets: ["ag"], skills: { x: { path: "~/skills/x" } } });
  await home.sync();
  home.profile({ targets: ["ag"], skills: { y: { path: "~/.gemini/config/skills/x" } } });
  await home.sync("--prune");
  assert(home.exists(".gemini/config/skills/x/SKILL.md"));
});

Deno.test("a shared skill that was emptied keeps its repository", async () => {
  using home = await sharingHome({}, {}, { [`${SHARED}/skills/x/.git/HEAD`]: "unpushed" });
  home.remove(`${SHARED}/skills/x/SKILL.md`);
  await home.sync();
  await home.ok("restore", "x");
  for (const name of [".git/HEAD", "SKILL.md"]) assert(home.exists(`${SHARED}/skills/x/${name}`));
});

Deno.test("init rebuilds a deleted shared folder from what the agents still have", async () => {
  for (const syncsFirst of [false, true]) {
    using home = await sharingHome();
    home.remove(SHARED);
    if (syncsFirst) await home.sync();
    await home.ok("init", "--yes");
    const { status } = await home.sync();
    assertEquals(Object.keys(sharedServers(home)).sort(), ["a", "b", "c"]);
    assertEquals(Object.values(status).filter((one) => one === "orphaned"), []);
    assert(home.exists(".claude/skills/x/SKILL.md"));
  }
});
