import { assert, assertEquals, assertMatch, assertStringIncludes } from "@std/assert";
import { ALL, CONFIGS, Home, MANIFEST, STATE, stdio } from "../support/home.ts";

const LIVED_IN = {
  ".claude.json": '{\n  "numStartups": 7,\n  "mcpServers": {\n    "mine": { "command": "own" }\n  }\n}',
  "dots/codex.toml":
    "# mine\r\nmodel = \"m\" # why\r\n\r\n[mcp_servers.mine]\r\ncommand = 'own'\r\n\r\n[tui]\r\nx = 1\r\n",
  ".config/opencode/opencode.json":
    '\uFEFF{\n\t// theme\n\t"theme": "x", /* c */\n\t"mcp": {\n\t\t"mine": {"type":"local","command":["own"]},\n\t},\n}\n',
  ".gemini/config/mcp_config.json": "",
  ".pi/agent/mcp.json": '{"mcpServers":{"mine":{"command":"own"}},"other":1e3}',
};

function livedIn() {
  const home = new Home(LIVED_IN);
  home.link(".codex/config.toml", "../dots/codex.toml");
  Deno.chmodSync(home.path("dots/codex.toml"), 0o600);
  Deno.chmodSync(home.path(".pi/agent/mcp.json"), 0o664);
  home.skill("skills/review");
  return home;
}

/** Whether `before` can be had from `after` by deleting characters only. */
function keepsEveryByte(before, after) {
  let at = 0;
  for (const character of after) if (character === before[at]) at++;
  return at === before.length;
}

Deno.test("add, update and disable leave a lived-in home alone, and each undo gives back the files before it", async () => {
  using home = livedIn();
  const states = [];
  for (
    const [server, status] of [[stdio("a"), "add"], [stdio("b"), "update"], [
      { ...stdio("b"), enabled: false },
      "remove",
    ]]
  ) {
    home.profile({ mcps: { docs: server }, skills: { review: { path: "~/skills/review", enabled: server.enabled } } });
    states.push(home.agentFiles());
    const result = await home.sync();
    for (const target of ALL) assertEquals(result.status[`${target} docs`], status);
    for (const [path, text] of Object.entries(LIVED_IN)) {
      assert(keepsEveryByte(text, home.read(path)), path);
      assertEquals(home.lstat(path).mode, states[0][path][1]);
      if (status === "remove" && text) assertEquals(home.read(path), text);
    }
    assert(home.lstat(".codex/config.toml").isSymlink);
    assert(!/[^\r]\n/.test(home.read("dots/codex.toml")));
  }
  assert(home.exists("skills/review/SKILL.md") && !home.exists(".claude/skills/review"));
  for (const state of states.toReversed()) {
    await home.ok("undo");
    assertEquals(home.agentFiles(), state);
  }
  assertStringIncludes((await home.writesNothing(2, "undo")).err, "no sync to undo");
});

Deno.test("undo keeps what an agent wrote since, and refuses to drop an edit of the same entry", async () => {
  using home = livedIn();
  home.profile({ targets: ["cc", "pi"], mcps: { docs: stdio("a") } });
  await home.sync();
  home.editJson(".claude.json", (config) => config.numStartups = 8);
  home.editJson(".pi/agent/mcp.json", (config) => config.mcpServers.docs.args = ["edited"]);
  assertStringIncludes((await home.writesNothing(2, "undo")).err, "--skip-conflicts");
  await home.agb("undo", "--skip-conflicts");
  assertEquals(home.json(".claude.json"), { numStartups: 8, mcpServers: { mine: { command: "own" } } });
  assertEquals(home.servers("pi").docs.args, ["edited"]);
  assertEquals((await home.run("history")).history.map(({ command, undone }) => [command, undone]), [["undo", false], [
    "sync",
    true,
  ]]);
});

Deno.test("plan, --dry-run, --check and AGB_DRY_RUN never write", async () => {
  using home = livedIn();
  home.profile({ mcps: { docs: stdio("a") } });
  await home.writesNothing(0, "plan", "--diff");
  await home.writesNothing(0, "sync", "--dry-run");
  await home.writesNothing(1, "sync", "--check");
  home.vars.AGB_DRY_RUN = "1";
  await home.writesNothing(0, "sync");
  assertEquals((await home.run("sync")).applied, false);
  home.vars = {};
  assertEquals((await home.sync()).applied, true);
  assertEquals((await home.writesNothing(0, "sync", "--check")).out, "Everything is up to date.\n");
});

Deno.test("an equal entry stays unmanaged, and a different one stops the whole sync", async () => {
  using home = livedIn();
  home.profile({ mcps: { mine: { transport: "stdio", command: "own" } } });
  assertEquals((await home.sync()).status, {
    "cc mine": "equivalent",
    "cx mine": "equivalent",
    "oc mine": "equivalent",
    "ag mine": "add",
    "pi mine": "equivalent",
  });
  home.profile({ mcps: { mine: stdio("x"), docs: stdio() } });
  assertStringIncludes((await home.writesNothing(2, "sync")).out, "agb resolve mine --keep cx");
  const skipped = await home.run("sync", "--skip-conflicts");
  assertEquals([skipped.code, skipped.applied, skipped.status["ag mine"]], [2, true, "update"]);
  assertEquals([home.servers("cx").mine, home.servers("cx").docs], [{ command: "own" }, { command: "node" }]);

  home.profile({ mcps: { mine: { ...stdio(), enabled: false } } });
  const disabled = await home.sync();
  assertEquals([disabled.status["cx mine"], disabled.status["ag mine"]], ["disabled", "remove"]);
  assert(home.servers("cx").mine && disabled.warnings.some((warning) => warning.includes("did not put it there")));
});

Deno.test("what leaves the profile stays until --prune, whether item, target or profile", async () => {
  using home = new Home();
  home.skill("s");
  home.profile({ mcps: { a: stdio(), b: stdio() }, skills: { s: { path: "~/s" } } });
  await home.sync();
  home.write(MANIFEST, { setup: { profiles: { renamed: { targets: ["cc"], mcps: { a: stdio() } } } } });
  const { status } = await home.sync();
  assertEquals([status["cc a"], status["cc b"], status["pi a"], status["ag s"]], [
    "unchanged",
    "orphaned",
    "orphaned",
    "orphaned",
  ]);
  await home.sync("--prune", "--target", "cc");
  assertEquals([Object.keys(home.servers("cc")), Object.keys(home.servers("pi"))], [["a"], ["a", "b"]]);
  await home.sync("--prune");
  for (const target of ALL.slice(1)) assertEquals(home.servers(target), {});
  assert(!home.exists(".agents/skills/s") && !home.exists(".gemini/config/skills/s") && home.exists("s/SKILL.md"));
});

Deno.test("two profiles share equal claims, and conflict over different ones", async () => {
  using home = new Home();
  const write = (mine, theirs) =>
    home.profile({ targets: ["cc"], mcps: mine }, {
      setup: { profiles: { other: { targets: ["cc"], mcps: theirs } } },
    });
  write({ a: stdio("1") }, { a: stdio("1"), b: stdio() });
  assertStringIncludes((await home.writesNothing(2, "sync")).err, "main, other");
  await home.sync("--profile", "other");
  assertEquals((await home.sync("--profile", "main", "--prune")).status, { "cc a": "unchanged" });
  write({ a: stdio("2") }, { a: stdio("1"), b: stdio() });
  assertMatch((await home.writesNothing(2, "sync", "--profile", "main")).out, /cc and other\/cc define it differently/);
  write({}, { a: stdio("1"), b: stdio() });
  await home.sync("--profile", "main", "--prune");
  assertEquals(Object.keys(home.servers("cc")), ["a", "b"]);
});

Deno.test("a lost state file or one from another home never justifies a deletion", async () => {
  using home = new Home();
  using other = new Home();
  home.profile({ mcps: { a: stdio() } });
  await home.sync();
  for (const [path] of Object.values(CONFIGS)) other.write(path, home.read(path));
  other.write(STATE, home.read(STATE));
  home.remove(STATE);
  for (const each of [home, other]) {
    each.profile({ mcps: { a: { ...stdio(), enabled: false } } });
    await each.writesNothing(0, "sync", "--prune");
  }
  home.write(STATE, "{");
  assertStringIncludes((await home.writesNothing(2, "sync")).err, "damaged");
});

Deno.test("a deleted entry is restored, even when the agent dropped the whole key", async () => {
  using home = new Home();
  home.profile({ targets: ["cc"], mcps: { a: stdio() } });
  await home.sync();
  home.write(".claude.json", { numStartups: 1 });
  assertEquals((await home.sync()).status, { "cc a": "add" });
});

Deno.test("accounts, overrides and destinations each get their own", async () => {
  using home = new Home();
  home.skill("s");
  home.vars = { CODEX_HOME: home.path("stray"), CLAUDE_CONFIG_DIR: home.path("work") };
  home.profile({
    targets: ["cc", "work", "cx2", "pi"],
    mcps: { a: { ...stdio("x"), env: { A: "1", B: "2" } } },
    skills: { s: { path: "../../s" } },
    overrides: {
      work: { mcps: { a: { env: { B: null, C: "3" } }, only: stdio("work") } },
      cc: { mcps: { a: { enabled: false } } },
    },
  }, {
    accounts: { work: { agent: "claude", home: "~/work" }, cx2: { agent: "codex", codexHome: "~/codex2" } },
    setup: { destinations: { pi: { mcpConfig: "~/custom/pi.json", skillsDir: "~/custom/skills" } } },
  });
  const { changes, warnings } = await home.sync();
  assertEquals(changes.find((row) => row.target === "work").path, home.path("work/.claude.json"));
  assertEquals(home.json("work/.claude.json").mcpServers.a.env, { A: "1", C: "3" });
  assertEquals(Object.keys(home.json("work/.claude.json").mcpServers), ["a", "only"]);
  assertEquals(Object.keys(home.json("custom/pi.json").mcpServers), ["a"]);
  assert(
    home.exists("codex2/config.toml") && home.exists("custom/skills/s") && !home.exists(".claude.json") &&
      !home.exists("stray"),
  );
  assertEquals(warnings.filter((warning) => warning.includes("matches no account")).map((w) => w.split(" ")[0]), [
    "CODEX_HOME",
  ]);
});

Deno.test("--home ignores the variables that move folders", async () => {
  using home = new Home();
  home.profile({ targets: ["oc"], mcps: { a: stdio() } });
  home.vars = { HOME: home.path("no"), XDG_CONFIG_HOME: home.path("no"), OPENCODE_CONFIG: home.path("no/x.json") };
  await home.sync("--home", home.dir);
  assert(home.servers("oc").a && !home.exists("no"));
});

Deno.test("resolve keeps either side, and keeps the manifest's comments", async () => {
  using home = new Home();
  home.profile({ targets: ["cc", "cx"], mcps: { a: { ...stdio("pkg@latest"), envVars: ["T"] } } });
  home.edit(MANIFEST, (text) => text.replace('"command"', '// pinned?\n"command"'));
  await home.sync();
  home.edit(".codex/config.toml", (text) => text.replace("@latest", "@1.2.3"));
  assertEquals((await home.run("plan")).status, { "cc a": "unchanged", "cx a": "conflict" });
  const before = home.read(MANIFEST);
  await home.ok("resolve", "a", "--keep", "cx");
  assertEquals(home.read(MANIFEST), before.replace("@latest", "@1.2.3"));
  assertEquals(home.servers("cc").a.args, ["pkg@1.2.3"]);
  await home.writesNothing(0, "sync");

  home.edit(".codex/config.toml", (text) => text.replace("@1.2.3", "@2"));
  await home.ok("resolve", "a", "--keep", "library");
  assertEquals(home.servers("cx").a.args, ["pkg@1.2.3"]);
  assertEquals((await home.run("restore")).items.map(({ from }) => from), ["cx", "library"]);
  assertStringIncludes((await home.writesNothing(2, "resolve", "a", "--keep", "cx")).err, "no conflict");
});

Deno.test("resolve writes to the override that the target's version came from", async () => {
  using home = new Home();
  home.profile({
    targets: ["cc", "pi"],
    mcps: { a: { ...stdio("x"), env: { A: "1" } } },
    overrides: { pi: { mcps: { a: { args: ["y"] } } } },
  });
  await home.sync();
  home.editJson(".pi/agent/mcp.json", ({ mcpServers: { a } }) => Object.assign(a, { args: ["z"], env: {} }));
  await home.ok("resolve", "a", "--keep", "pi");
  assertEquals((await home.sync()).status, { "cc a": "unchanged", "pi a": "unchanged" });
  assertEquals([home.servers("cc").a.args, home.servers("pi").a.args], [["x"], ["z"]]);
});

Deno.test("an entry edited and then switched off is kept as the agent's own, or set aside", async () => {
  for (const keep of ["pi", "library"]) {
    using home = new Home();
    home.profile({ targets: ["pi"], mcps: { a: stdio("x") } });
    await home.sync();
    home.editJson(".pi/agent/mcp.json", ({ mcpServers }) => mcpServers.a.args = ["mine"]);
    home.profile({ targets: ["pi"], mcps: { a: { ...stdio("x"), enabled: false } } });
    await home.writesNothing(2, "sync");
    await home.ok("resolve", "a", "--keep", keep);
    await home.writesNothing(0, "sync");
    assertEquals(home.servers("pi").a?.args, keep === "pi" ? ["mine"] : undefined);
  }
});
