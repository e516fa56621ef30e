import { assert, assertEquals, assertMatch, assertStringIncludes } from "@std/assert";
import { Home, MANIFEST, SHARED, skillText } from "../support/home.ts";
import { entry, INSTRUCTION_FILES, sharedServers } from "../support/shared.ts";

const GITHUB = { ...entry("github"), env: { GITHUB_TOKEN: "ghp_canary7Xq2Lm9Zk4" } };

function threeAgents() {
  const home = new Home({
    ".claude.json": { mcpServers: { claude: entry("c"), both: entry("same"), github: GITHUB } },
    ".claude/CLAUDE.md": "# Rules\n\nUse tabs.\n\n```sh\nmake\n\nmake test\n```\n",
    ".codex/config.toml":
      '# mine\n[mcp_servers.codex]\ncommand = "x"\nenv_vars = ["T"]\ntool_timeout_sec = 9\n[mcp_servers.both]\ncommand = "node"\nargs = ["same"]\n[mcp_servers.off]\ncommand = "x"\nenabled = false\n',
    ".codex/AGENTS.md": "# Rules\r\n\r\nNo force-push.\r\n\r\n```sh\r\nmake\r\n```\r\n",
    ".config/opencode/opencode.jsonc":
      '{ /* mine */ "mcp": { "open": { "type": "remote", "url": "https://x.example/mcp" } } }',
    ".config/opencode/AGENTS.md": "Answer briefly.",
  });
  for (const folder of [".claude/skills/one", ".agents/skills/two", ".config/opencode/skills/three"]) {
    home.skill(folder);
  }
  home.link(".claude/skills/two", "../../.agents/skills/two");
  return home;
}

Deno.test("init and sync give three agents the union, lose no line, and copy no token", async () => {
  using home = threeAgents();
  const before = home.agentFiles();
  const { text } = await home.ok("init", "--yes");
  assertEquals(home.agentFiles(), before);
  assertMatch(text, /"github" stays where it is.*agb import github/);
  assertEquals(home.json(MANIFEST).setup.profiles.default, { targets: ["cc", "cx", "oc"], shared: "shared" });
  await home.sync();

  const union = ["both", "claude", "codex", "open"];
  assertEquals(Object.keys(home.servers("cc")).sort(), [...union, "github"].sort());
  assertEquals(Object.keys(home.servers("cx")).sort(), [...union, "off"].sort());
  assertEquals(Object.keys(home.json(".config/opencode/opencode.jsonc").mcp).sort(), union);
  assertEquals([home.servers("cc").github, home.servers("cx").codex.tool_timeout_sec], [GITHUB, 9]);
  for (const dir of [".claude/skills", ".agents/skills"]) {
    for (const name of ["one", "two", "three"]) assertEquals(home.read(`${dir}/${name}/SKILL.md`), skillText(name));
  }
  const joined =
    "# Rules\n\nUse tabs.\n\n```sh\nmake\n\nmake test\n```\n\nNo force-push.\n\n```sh\nmake\n```\n\nAnswer briefly.\n";
  for (const target of ["cc", "cx", "oc"]) {
    assertEquals(home.read(INSTRUCTION_FILES[target]).replaceAll("\r", ""), joined);
  }
  const files = home.snapshot({ skip: /sync-backups|^\.claude\.json/ });
  assert(!(text + JSON.stringify(files)).includes("canary"));

  await home.ok("init", "--yes");
  await home.writesNothing(0, "sync");
  await home.ok("undo");
  await home.ok("undo");
  assertEquals(home.agentFiles(), before);
});

Deno.test("on a terminal, init offers a variable for a token", async () => {
  using home = threeAgents();
  const asked = [];
  home.confirm = (question) => asked.push(question) > 0;
  await home.ok("init");
  assertEquals(asked.length, 1);
  assertEquals(sharedServers(home).github.env, { GITHUB_TOKEN: "${GITHUB_TOKEN}" });
  await home.sync();
  assertEquals([home.servers("cc").github, home.servers("cx").github.env_vars], [GITHUB, ["GITHUB_TOKEN"]]);
});

Deno.test("different items of one name each stay with their agent", async () => {
  using home = threeAgents();
  home.edit(".codex/config.toml", (text) => text.replace('"same"', '"other"'));
  home.skill(".agents/skills/one", "Other.");
  await home.ok("init", "--yes");
  await home.sync();
  assertEquals([home.servers("cc").both.args, home.servers("cx").both.args], [["same"], ["other"]]);
  assertEquals(home.read(".agents/skills/one/SKILL.md"), skillText("one", "Other."));
  assertEquals(home.read(".claude/skills/one/SKILL.md"), skillText("one"));
});

Deno.test("init on an empty home makes a folder to start from, and keeps an existing manifest's comments", async () => {
  using home = new Home();
  await home.writesNothing(0, "init", "--dry-run");
  assertStringIncludes((await home.ok("init")).err, "No agent was found");
  assertEquals(sharedServers(home), {});
  home.remove(SHARED);
  home.write(MANIFEST, '{ // mine\n  "setup": { "profiles": { "p": { "targets": ["pi"] } } }\n}');
  await home.ok("init");
  assertEquals(
    home.read(MANIFEST),
    '{ // mine\n  "setup": { "profiles": { "p": { "targets": ["pi"], "shared": "shared" } } }\n}',
  );
});

Deno.test("list shows unmanaged items, and needs no manifest", async () => {
  using home = threeAgents();
  assertMatch((await home.writesNothing(0, "list")).out, /mcp +both +unmanaged +unmanaged +-\n/);
  assertEquals((await home.run("list")).status["oc AGENTS.md"], "unmanaged");
  await home.ok("init", "--yes");
  await home.sync();
  const { status } = await home.run("list");
  assertEquals([status["cc github"], status["cx claude"], status["oc AGENTS.md"]], [
    "unmanaged",
    "unchanged",
    "unchanged",
  ]);
  assertStringIncludes((await home.writesNothing(2, "import", "gitub")).err, "github");
});

Deno.test("a second init takes up an agent that was installed after the first", async () => {
  using home = new Home();
  await home.ok("init");
  home.write(".claude.json", { mcpServers: { a: entry("cafe\u0301.js") } });
  await home.ok("init");
  assertEquals([home.json(MANIFEST).setup.profiles.default.targets, Object.keys(sharedServers(home))], [["cc"], ["a"]]);
});

Deno.test("joining instructions keeps a code block whole, whatever fences it holds", async () => {
  const blocks = [
    "````md\n```sh\na\n\nRun it.\n\n```\n````",
    "~~~\n```\n\nRun it.\n\n~~~",
    "- ```\n\nRun it.\n\n  ```",
  ];
  const own = `\`\`\`inline\`\`\` code\n\n${blocks.join("\n\n")}\n`;
  using home = new Home({ ".claude/CLAUDE.md": "Run it.\n", ".codex/AGENTS.md": `${own}\nRun it.\n` });
  await home.ok("init", "--yes");
  assertEquals(home.read(`${SHARED}/AGENTS.md`), `Run it.\n\n${own}`);
});
