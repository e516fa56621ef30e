import { assert, assertEquals, assertMatch, assertStringIncludes } from "@std/assert";
import { Home, stdio } from "../support/home.ts";

const TOML = ".codex/config.toml";
const OPENCODE = ".config/opencode/opencode.json";

async function syncedCodex() {
  const home = new Home();
  home.profile({ targets: ["cx"], mcps: { docs: stdio("a") } });
  await home.sync();
  return home;
}

Deno.test("a config that cannot be read is a conflict for its target, and is never quoted or touched", async () => {
  const broken = [
    ["oc", OPENCODE, '{"theme": "canary', /opencode\.json:1:/],
    ["cc", ".claude.json", "{ /* canary */ }", /comment/],
    ["cx", TOML, "token = canary\n", /config\.toml:1:/],
    ["pi", ".pi/agent/mcp.json", '{"mcpServers": ["canary"]}', /does not hold a map/],
    ["ag", ".gemini/config/mcp_config.json", new Uint8Array([0x7b, 0xff, 0x7d]), /UTF-8/],
  ];
  for (const [target, path, text, cause] of broken) {
    using home = new Home({ [path]: text });
    Deno.utimeSync(home.path(path), 1e9, 1e9);
    home.profile({ mcps: { docs: stdio() } });
    const { text: said } = await home.writesNothing(2, "sync");
    assertMatch(said, cause);
    assert(!said.includes("canary"));
    const { status } = await home.run("sync", "--skip-conflicts");
    assertEquals(Object.keys(status).filter((row) => status[row] !== "add"), [`${target} docs`]);
  }
});

Deno.test("Codex dropping markers, respelling entries or changing line ends is no change", async () => {
  const respellings = [
    (text) => text.replace(/^#.*\n/gm, ""),
    (text) => text.replaceAll("\n", "\r\n"),
    () => "[mcp_servers.docs]\nargs = ['a']\nstartup_timeout_sec = 30.0\ncommand = 'node'\n[mcp_servers.docs.env]\n",
    () => 'mcp_servers = { docs = { command = "node", args = ["a"] } }\n',
  ];
  for (const respell of respellings) {
    using home = await syncedCodex();
    home.edit(TOML, respell);
    await home.writesNothing(0, "sync");
    home.profile({ targets: ["cx"], mcps: { docs: stdio("b") } });
    await home.sync();
    assertEquals(home.servers("cx").docs.args, ["b"]);
  }
});

Deno.test("options added by hand, and tables between the markers, survive an update", async () => {
  using home = await syncedCodex();
  home.edit(
    TOML,
    (text) => text.replace("# AgentBridge MCP end", 'startup_timeout_sec = 45 # slow\n[projects."/p"]\nx = 1\n$&'),
  );
  const before = home.read(TOML);
  home.profile({ targets: ["cx"], mcps: { docs: stdio("b") } });
  await home.sync();
  assertEquals(home.read(TOML), before.replace('["a"]', '["b"]'));
  home.profile({ targets: ["cx"], mcps: { docs: { ...stdio(), enabled: false } } });
  await home.sync();
  assertEquals(home.read(TOML).trim(), '# slow\n[projects."/p"]\nx = 1');
});

Deno.test("odd names are quoted, and left out where an agent rejects them", async () => {
  using home = new Home();
  home.profile({ mcps: { "a.b": stdio(), "npm:@s/p": stdio(), "toString": stdio() } });
  const { status, warnings } = await home.sync();
  assertEquals(Object.keys(home.servers("cx")), ["a.b", "npm:@s/p", "toString"]);
  assertEquals(status["pi a.b"], "unsupported");
  assert(warnings.some((warning) => warning.startsWith('pi: "a.b"')));
  home.profile({ targets: ["pi"], mcps: { "a-b": stdio(), "a_b": stdio() } });
  assertStringIncludes((await home.writesNothing(2, "sync")).out, "for the same name");
});

Deno.test("a byte order mark stays at byte 0, is never added, and is flagged for Claude", async () => {
  using home = new Home({ ".claude.json": "\uFEFF{}", [TOML]: "\uFEFF[tui]\n" });
  home.profile({ mcps: { docs: stdio() } });
  assertEquals((await home.sync()).warnings.filter((warning) => warning.includes("byte order mark")).length, 1);
  for (const path of [".claude.json", TOML]) assertEquals(home.read(path).lastIndexOf("\uFEFF"), 0);
  assert(!home.read(OPENCODE).includes("\uFEFF"));
});

Deno.test("a dangling link is reported and kept", async () => {
  using home = new Home();
  home.link(TOML, "../dots/gone.toml");
  home.profile({ mcps: { docs: stdio() } });
  assertStringIncludes((await home.writesNothing(2, "sync")).out, "links to ../dots/gone.toml");
});

Deno.test("variables are translated for each agent, and their values reach no file or output", async () => {
  using home = new Home();
  home.vars = { TOK: "canary", A: "canary", C: "canary" };
  home.profile({
    mcps: {
      local: { ...stdio(), env: { A: "${A}", LITERAL: "one" } },
      renamed: { ...stdio(), env: { B: "${C}" } },
      web: { transport: "http", url: "https://x.example/mcp", bearerTokenEnv: "TOK", headers: { "X-Team": "a" } },
      plain: { transport: "http", url: "https://x.example/mcp" },
      old: { transport: "sse", url: "https://x.example/sse", bearerTokenEnv: "NOT_SET" },
    },
  });
  const said = (await home.ok("plan", "--diff")).text;
  const { status, warnings, out } = await home.sync();
  assert(!JSON.stringify([said, out, home.snapshot()]).includes("canary"));
  assertEquals(home.servers("cx").local, { command: "node", env: { LITERAL: "one" }, env_vars: ["A"] });
  assertEquals(home.servers("cx").web, {
    url: "https://x.example/mcp",
    bearer_token_env_var: "TOK",
    http_headers: { "X-Team": "a" },
  });
  assertEquals(home.servers("oc").local.environment, { A: "{env:A}", LITERAL: "one" });
  assertEquals(home.servers("ag").plain, { serverUrl: "https://x.example/mcp" });
  assertEquals(home.servers("cc").old.headers, { Authorization: "Bearer ${NOT_SET}" });
  for (const row of ["cx renamed", "cx old", "pi old", "ag web"]) assertEquals(status[row], "unsupported");
  assert(warnings.some((warning) => warning.startsWith("NOT_SET is not set")));
});

Deno.test("a literal credential is masked in a diff, and absent from the state", async () => {
  using home = new Home();
  const args = ["-y", "pkg", "--api-key", "canary1", "--token=canary2", "postgres://u:canary3@db/x"];
  home.profile({ targets: ["cc"], mcps: { a: { ...stdio(...args), env: { PASSWORD: "canary4", MODE: "fast" } } } });
  const { text } = await home.ok("plan", "--diff");
  assertStringIncludes(text, 'env.MODE: "fast"');
  await home.sync();
  assert(
    !(text + home.read(".config/agentbridge/sync-state.json") + (await home.run("history")).out).includes("canary"),
  );
});

Deno.test("a server that an agent can no longer express is taken out, never approximated", async () => {
  using home = new Home();
  home.profile({ targets: ["cx"], mcps: { a: { transport: "http", url: "https://x.example" } } });
  await home.sync();
  home.profile({ targets: ["cx"], mcps: { a: { transport: "sse", url: "https://x.example" } } });
  assertEquals((await home.sync()).status, { "cx a": "remove" });
  assertEquals((await home.sync()).status, { "cx a": "unsupported" });
});

Deno.test("OpenCode's existing file is edited, and all its layers are checked for the name", async () => {
  const entry = (arg) => ({ type: "local", command: ["node", arg] });
  using home = new Home({ [`${OPENCODE}c`]: "{ // mine\n}" });
  home.profile({ targets: ["oc"], mcps: { a: stdio("1") } });
  await home.sync();
  assert(!home.exists(OPENCODE) && home.json(`${OPENCODE}c`).mcp.a);

  home.write(OPENCODE, { mcp: { same: entry("1"), servers: { nested: entry("other") } } });
  home.profile({ targets: ["oc"], mcps: { a: stdio("1"), same: stdio("1"), nested: stdio("1") } });
  assertEquals((await home.run("plan")).status, {
    "oc a": "unchanged",
    "oc same": "equivalent",
    "oc nested": "conflict",
  });
});

Deno.test("a server stays ours in opencode.json when an opencode.jsonc appears", async () => {
  using home = new Home();
  home.profile({ targets: ["oc"], mcps: { a: stdio("1") } });
  await home.sync();
  home.write(`${OPENCODE}c`, "{}");
  home.profile({ targets: ["oc"], mcps: { a: stdio("2") } });
  assertEquals((await home.sync()).status, { "oc a": "update" });
  assertEquals([home.servers("oc").a.command, home.read(`${OPENCODE}c`)], [["node", "2"], "{}"]);
});

Deno.test("Antigravity's former file is left alone", async () => {
  using home = new Home({ ".gemini/antigravity/mcp_config.json": "{}" });
  home.profile({ targets: ["ag"], mcps: { a: stdio() } });
  await home.sync();
  assertEquals([home.read(".gemini/antigravity/mcp_config.json"), Object.keys(home.servers("ag"))], ["{}", ["a"]]);
});

Deno.test("an entry is respelled when an extension changes how Pi reads it", async () => {
  using home = new Home();
  home.profile({ targets: ["pi"], mcps: { a: { ...stdio(), env: { WORD: "pa$word" } } } });
  for (const [packages, spelling] of [[[], "pa$$word"], [["npm:pi-mcp-adapter"], "pa$word"], [[], "pa$$word"]]) {
    home.write(".pi/agent/settings.json", { packages });
    await home.sync();
    assertEquals(home.servers("pi").a.env.WORD, spelling);
  }
});

Deno.test("cmd /c npx and npx are one server, and the wrapper is dropped where it cannot run", async () => {
  const wrapped = { command: "cmd", args: ["/c", "npx", "-y", "p"] };
  using home = new Home({ ".claude.json": { mcpServers: { p: wrapped } }, ".codex/config.toml": "" });
  await home.ok("init");
  await home.sync();
  assertEquals(home.servers("cx").p, { command: "npx", args: ["-y", "p"] });
  assertEquals(home.servers("cc").p.command, Deno.build.os === "windows" ? "cmd" : "npx");
});

Deno.test("an option that would stop Codex beside the new definition is a conflict", async () => {
  using home = new Home();
  home.profile({ targets: ["cx"], mcps: { a: { transport: "http", url: "https://x.example" } } });
  await home.sync();
  home.edit(TOML, (text) => text.replace("url =", 'oauth_resource = "x"\nurl ='));
  home.profile({ targets: ["cx"], mcps: { a: stdio() } });
  assertStringIncludes((await home.writesNothing(2, "sync")).out, "oauth_resource");
});

Deno.test("a value that an agent would alter is named, never shown", async () => {
  using home = new Home();
  home.vars.TOKEN = 'can"ary';
  home.profile({ targets: ["oc"], mcps: { a: { ...stdio(), envVars: ["TOKEN"] } } });
  const { out } = await home.sync();
  assert(out.includes("oc alters a value like that of TOKEN") && !out.includes("ary"));
});
