import { assert, assertEquals, assertStringIncludes } from "@std/assert";
import { ALL, Home, SHARED } from "../support/home.ts";
import { entry, inClaude, sharedServers, sharingHome } from "../support/shared.ts";

const LIST = `${SHARED}/mcp.json`;
const SECRET = "ghp_canary7Xq2Lm9Zk4";

Deno.test("a server added or changed in Claude reaches everyone in one sync, and mcp.json keeps its comments", async () => {
  using home = await sharingHome();
  home.edit(LIST, (text) => text.replace('"a": {', '// first\n"a": { "note": 1,'));
  inClaude(
    home,
    (servers) => Object.assign(servers, { a: entry("changed"), fresh: { type: "stdio", ...entry("new"), env: {} } }),
  );
  const { status } = await home.sync();
  assertEquals([status["cc a"], status["cx a"], status["cc fresh"], status["pi fresh"]], [
    "pull",
    "update",
    "pull",
    "add",
  ]);
  assertEquals(sharedServers(home).a, { note: 1, ...entry("changed") });
  assertStringIncludes(home.read(LIST), "// first");
  assertEquals(home.servers("cx").fresh.args, ["new"]);
});

Deno.test("the first sync only adds, and servers of other agents never flow back", async () => {
  using home = await sharingHome({}, {}, { ".claude.json": { mcpServers: { own: entry(), a: entry("a") } } });
  home.edit(".codex/config.toml", (text) => `${text}\n[mcp_servers.codex]\ncommand = "x"\n`);
  await home.writesNothing(0, "sync");
  assertEquals(Object.keys(sharedServers(home)), ["a", "b", "c"]);
  home.editJson(LIST, ({ mcpServers }) => mcpServers.a = entry("adopted"));
  assertEquals((await home.sync()).status["cc a"], "update");

  await home.ok("import", "own", "codex");
  await home.sync();
  assertEquals(Object.keys(home.servers("pi")).sort(), ["a", "b", "c", "codex", "own"]);
});

Deno.test("a server changed differently in two places is a conflict until resolved", async () => {
  using home = await sharingHome();
  inClaude(home, (servers) => servers.a = entry("claude"));
  home.editJson(LIST, ({ mcpServers }) => mcpServers.a = entry("library"));
  await home.writesNothing(2, "sync");
  await home.ok("resolve", "a", "--keep", "cc");
  await home.writesNothing(0, "sync");
  assertEquals(home.servers("cx").a.args, ["claude"]);
  await home.ok("restore", "a");
  assertEquals([home.servers("cx").a.args, home.servers("cc").a.args], [["library"], ["library"]]);
});

Deno.test("a possible credential is held, and import puts a variable in its place without breaking the server", async () => {
  using home = await sharingHome();
  const working = { ...entry("--key", `${SECRET}b`), env: { GITHUB_TOKEN: SECRET } };
  inClaude(home, (servers) => servers.github = working);
  const holders = () =>
    Object.entries(home.snapshot({ skip: /sync-backups/ })).filter(([, [text]]) => text.includes(SECRET)).map((
      [path],
    ) => path);
  const held = await home.sync();
  assertEquals(held.status["cc github"], "held");
  assert(!(held.out + (await home.ok("plan", "--diff")).text).includes(SECRET));

  await home.ok("import", "github");
  assertEquals(sharedServers(home).github, {
    type: "stdio",
    ...entry("--key", "${GITHUB_KEY}"),
    env: { GITHUB_TOKEN: "${GITHUB_TOKEN}" },
  });
  assertEquals((await home.sync()).status["cc github"], "held");
  assertEquals([home.servers("cc").github, holders()], [working, [".claude.json"]]);
  home.vars = { GITHUB_TOKEN: SECRET, GITHUB_KEY: `${SECRET}b` };
  assertEquals((await home.sync()).status["cc github"], "update");
  assertEquals(holders(), []);
});

Deno.test("a variable that holds something else is not reused, and --allow-literal takes the value", async () => {
  using home = await sharingHome();
  home.vars = { API_KEY: "another" };
  inClaude(home, (servers) => servers.one = servers.two = { ...entry(), env: { API_KEY: SECRET } });
  await home.ok("import", "one");
  await home.ok("import", "two", "--allow-literal");
  assertEquals([sharedServers(home).one.env, sharedServers(home).two.env], [{ API_KEY: "${ONE_API_KEY}" }, {
    API_KEY: SECRET,
  }]);
  inClaude(home, (servers) => servers.two.args = ["harmless"]);
  assertEquals((await home.sync()).status["cc two"], "pull");
});

Deno.test("only plainly harmless literals flow back", async () => {
  const web = (url, headers) => ({ type: "http", url, headers });
  const harmless = [
    entry("-y", "@scope/server-name@1.2.3", "--port=8080", "/opt/tools/s3/server.js", "C:\\Tools\\x.exe", "."),
    entry("run", "-i", "--rm", "-e", "GITHUB_TOKEN", "ghcr.io/org/image:latest"),
    { ...entry(), env: { LOG_LEVEL: "debug", TOKEN: "${TOKEN}", RETRIES: "3" } },
    web("https://mcp.context7.com/mcp", { "Authorization": "Bearer ${TOKEN}", "X-Team": "blue" }),
    web("http://127.0.0.1:8801/mcp?key=${KEY}"),
  ];
  const suspect = [
    entry("--password", "word"),
    entry("--api-key=word"),
    entry("a8F3kQ9zLm2Xv7Bt"),
    entry("/8F3kQ9zLm2Xv7Bt/pR4sWd0Ye6Hn"),
    entry("-phunter2"),
    entry("postgresql://admin:word@localhost/db"),
    entry("user:word@host"),
    entry("--header", "Authorization: Bearer word"),
    entry("-e", "DB_PASS=word"),
    { ...entry(), env: { PASSWORD: "1234" } },
    { ...entry(), env: { A: "${A:-a8F3kQ9zLm2Xv7Bt}" } },
    web("https://x.example/mcp?k=word"),
    web("https://x.example/s/3f2b8c1e-9d4a-4f6b-8a2e-1c5d7e9f0a3b/mcp"),
    web("https://x.example/mcp", { Authorization: "Bearer word" }),
  ];
  using home = await sharingHome({ targets: ["cc"] });
  const all = [...harmless, ...suspect];
  inClaude(home, (servers) => all.forEach((server, index) => servers[`s${index}`] = server));
  const { status } = await home.sync();
  assertEquals(
    all.map((server, index) => [server, status[`cc s${index}`]]),
    all.map((server) => [server, harmless.includes(server) ? "pull" : "held"]),
  );
});

Deno.test("a deletion in Claude or in mcp.json spreads, and restore brings it back", async () => {
  for (const file of [".claude.json", LIST]) {
    using home = await sharingHome();
    inClaude(home, (servers) => delete servers.a, file);
    await home.sync();
    for (const target of ALL) assertEquals(Object.keys(home.servers(target)), ["b", "c"]);
    await home.ok("restore", "a");
    await home.writesNothing(0, "sync");
    for (const target of ALL) assert(home.servers(target).a);
  }
});

Deno.test("a reset of Claude is put right, never spread", async () => {
  const resets = [
    (home) => home.remove(".claude.json"),
    (home) => home.write(".claude.json", { numStartups: 1 }),
    (home) => inClaude(home, (servers) => delete servers.a && delete servers.b),
  ];
  for (const reset of resets) {
    using home = await sharingHome();
    reset(home);
    await home.sync();
    assertEquals([Object.keys(home.servers("cc")).sort(), Object.keys(sharedServers(home))], [["a", "b", "c"], [
      "a",
      "b",
      "c",
    ]]);
  }
});

Deno.test("a missing, empty or broken source removes nothing, even after it is started afresh", async () => {
  for (const spoil of [(home) => home.remove(SHARED), (home) => home.remove(LIST), (home) => home.write(LIST, "")]) {
    using home = await sharingHome();
    spoil(home);
    const before = home.agentFiles();
    await home.sync("--prune");
    assertEquals(home.agentFiles(), before);
    await home.ok("mcp", "add", "fetch");
    await home.sync();
    assertEquals(Object.keys(home.servers("cx")), ["a", "b", "c", "fetch"]);
  }
  using home = await sharingHome();
  home.write(LIST, '{"mcpServers": {');
  assertStringIncludes((await home.writesNothing(2, "sync", "--skip-conflicts")).err, "mcp.json:1:");
});

Deno.test("mcp add does not make a missing source look like a list of one", async () => {
  using home = await sharingHome();
  home.remove(LIST);
  await home.ok("mcp", "add", "fetch");
  await home.sync();
  assertEquals(Object.keys(home.servers("cx")), ["a", "b", "c", "fetch"]);
});

Deno.test("an older copy written back by a running Claude is not pulled", async () => {
  using home = await sharingHome();
  const older = home.read(".claude.json");
  home.write(LIST, { mcpServers: { a: entry("new"), c: entry("c") } });
  await home.sync();
  home.write(".claude.json", older);
  const { status } = await home.sync();
  assertEquals([status["cc a"], status["cc b"]], ["update", "held"]);
  assertEquals(sharedServers(home), { a: entry("new"), c: entry("c") });
  inClaude(home, (servers) => servers.a = entry("a"));
  assertEquals((await home.sync()).status["cc a"], "pull");
});

Deno.test("mcp add and remove edit mcp.json and sync at once", async () => {
  using home = await sharingHome();
  await home.ok("mcp", "add", "tool", "-e", "TOKEN", "--env", "MODE=a=b", "--", "npx", "-y", "007", "--json");
  await home.ok(
    "mcp",
    "add",
    "web",
    "https://x.example/sse",
    "--transport",
    "sse",
    "--bearer-token-env",
    "T",
    "-H",
    "X-A: 1",
  );
  assertEquals(home.servers("cx").tool, {
    command: "npx",
    args: ["-y", "007", "--json"],
    env: { MODE: "a=b" },
    env_vars: ["TOKEN"],
  });
  assertEquals(home.servers("cc").web, {
    type: "sse",
    url: "https://x.example/sse",
    headers: { "X-A": "1", "Authorization": "Bearer ${T}" },
  });
  for (const args of [["tool", "--", "other"], ["nope"], ["a b", "--", "x"], ["w", "npx"]]) {
    await home.writesNothing(2, "mcp", "add", ...args);
  }
  for (const { name } of (await home.run("mcp", "presets")).presets) {
    await home.ok("mcp", "add", name);
    assert(home.servers("cx")[name] && home.servers("cc")[name], name);
  }
  await home.ok("mcp", "remove", "tool");
  assert(!home.servers("pi").tool && !sharedServers(home).tool);
  assertEquals((await home.run("mcp", "list")).status["cx web"], "unsupported");
  await home.writesNothing(0, "sync");
});

Deno.test("a wrong entry in mcp.json names its cause", async () => {
  const wrong = [
    [{ mcpServers: { a: { Command: "x" } } }, 'must be written "command"'],
    [{ mcpServers: { a: { url: "https://x.example" } } }, '"type"'],
    [{ mcpservers: {} }, 'Servers go under "mcpServers"'],
  ];
  for (const [content, cause] of wrong) {
    using home = new Home({ [LIST]: content });
    home.profile({ shared: "shared" });
    assertStringIncludes((await home.writesNothing(2, "sync")).text, cause);
  }
});
