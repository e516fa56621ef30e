import { assert, assertEquals } from "@std/assert";
import { Home, MANIFEST, until } from "../support/home.ts";
import { serveMcp } from "./auth_mock.ts";
import { ANSWERS, connect, homeWith, isRunning, open, said, toy } from "./support/bridge.ts";
import { PICTURE_TOOL, PIXEL } from "./support/toy.ts";

const FIXED = [
  "agent_config_status",
  "list_agent_skills",
  "activate_agent_skill",
  "read_agent_skill_file",
  "list_agent_mcp_servers",
  "list_agent_mcp_tools",
  "call_agent_mcp_tool",
];

Deno.test("without a manifest, the gateway has its seven tools and the project's skills", async () => {
  using home = new Home();
  home.skill("project/.agents/skills/review");
  await using client = await connect(home, ["--workdir", "project"]);
  assertEquals(await client.toolNames(), [...FIXED, "activate_skill__review"]);
  const { skills, ...status } = await client.fields("agent_config_status");
  assertEquals([skills.count, status], [1, {
    config_dir: home.path(".config/agentbridge"),
    config_path: home.path(MANIFEST),
    manifest_status: "missing_config",
    manifest_errors: [],
    mcp_servers: {},
    dynamic_tools: { mcp: true, skills: true },
  }]);
  assert(!home.exists(".config"));
});

for (const era of ["legacy", "modern"]) {
  Deno.test(`a ${era} client reaches servers of both eras by dynamic tools and by the fixed ones`, async () => {
    const long = "x".repeat(80);
    using home = homeWith({
      "Old.One": toy({ extraTools: ["a-b", "a.b", long] }, { env: { MODE: "fast" } }),
      "new": toy({ era: "modern" }),
      "off": toy({}, { enabled: false }),
    });
    await using client = await connect(home, [], { era });
    const tools = await client.tools();
    const names = tools.map(({ name }) => name);
    assert(names.every((name) => /^\w{1,64}$/.test(name)) && new Set(names).size === names.length, names.join());
    const name = "agent_mcp__old_one__picture";
    assertEquals(tools[names.indexOf(name)], { ...PICTURE_TOOL, name });
    assertEquals((await client.call(name)).content, [PIXEL]);
    assertEquals((await client.via("new", "picture")).structuredContent, { width: 1 });
    for (const server of ["Old.One", "new"]) {
      assertEquals(said(await client.via(server, "ask", { kinds: ["elicitation"] })), [ANSWERS["elicitation/create"]]);
    }

    const { tools: found } = await client.fields("list_agent_mcp_tools", { server: "Old.One", query: "XXX tool" });
    assertEquals(found.map(({ server, tool, input_schema }) => [server, tool, input_schema]), [
      ["Old.One", long, { type: "object" }],
    ]);
    assertEquals(await client.fields(found[0].dynamic_tool_name, { n: 1 }), { n: 1 });
    const servers = await client.fields("list_agent_mcp_servers");
    assertEquals(servers["Old.One"], {
      type: "stdio",
      enabled: true,
      available: true,
      tool_count: servers.new.tool_count + 3,
      error: null,
      env: { MODE: "•••" },
      headers: {},
      auth: { mode: "none", authorized: true, status: "not_required", expires_at: null },
    });
    assertEquals([servers.off.enabled, servers.off.available], [false, false]);
  });
}

Deno.test("mistakes in a call are explained, and the gateway goes on", async () => {
  using home = homeWith({ toy: toy(), off: toy({}, { enabled: false }) });
  await using client = await connect(home);
  for (
    const [args, expected] of [
      [{ server: "nope", tool: "echo" }, 'there is no server called "nope"\nServers: toy'],
      [{ server: "off", tool: "echo" }, 'the server "off" is switched off\nServers: toy'],
      [{ server: "toy" }, '"tool" must be given, as a string'],
      [{ server: "toy", tool: "echo", args: [] }, '"args" must be an object'],
    ]
  ) {
    const { isError, content } = await client.call("call_agent_mcp_tool", args);
    assertEquals([isError, content[0].text], [true, expected]);
  }
  for (const name of ["nope", undefined, { toString: 1 }]) {
    assertEquals((await client.send("tools/call", { name })).error.code, -32602);
  }
  for (const line of ["{oops", "[]", "null", '{"jsonrpc":"2.0","id":{},"method":"ping"}']) {
    client.bridge.writeLine(line);
  }
  assertEquals(await client.fields("agent_mcp__toy__echo", { unlisted: true }), { unlisted: true });
  const refusals = client.received.filter(({ id }) => id === null).map(({ error }) => error.code);
  assertEquals(refusals, [-32700, -32600, -32600, -32600]);
});

Deno.test("with dynamic tools off, only the fixed ones are listed and no server starts until it is needed", async () => {
  using home = new Home();
  const dynamicTools = { mcp: false, skills: false };
  home.write(MANIFEST, { version: 1, mcpServers: { toy: toy({ starts: home.path("starts") }) }, dynamicTools });
  home.skill(".config/agentbridge/skills/review");
  await using client = await connect(home);
  assertEquals(await client.toolNames(), FIXED);
  assertEquals((await client.fields("agent_config_status")).mcp_servers.toy.available, null);
  assert(!home.exists("starts"));
  const { tools } = await client.fields("list_agent_mcp_tools", { query: "pixel" });
  assertEquals(tools.map(({ tool, dynamic_tool_name }) => [tool, dynamic_tool_name]), [["picture", null]]);
});

Deno.test("a slow server and a dead one hold up nobody, and the slow one is announced when it comes", async () => {
  using home = new Home();
  const mcpServers = { slow: toy({ gate: home.path("gate") }), dead: { command: "no-such-program" }, quick: toy() };
  home.write(MANIFEST, { version: 1, mcpServers });
  await using client = await connect(home);
  const listing = client.toolNames();
  assertEquals(said(await client.via("quick", "echo", { a: 1 })), { a: 1 });
  const serversIn = (names) => [...new Set(names.flatMap((name) => name.split("__")[1] ?? []))];
  assertEquals(serversIn(await listing), ["quick"]);
  const { warnings } = await client.fields("list_agent_mcp_tools");
  assertEquals(warnings.map((text) => text.split("\n")[0]), [
    '"slow" is still starting',
    '"no-such-program" is not on PATH',
  ]);
  await client.hearAfter("tools/list_changed", () => home.write("gate", ""));
  assertEquals(serversIn(await client.toolNames()), ["slow", "quick"]);
});

Deno.test("remembered tools are listed without a start, corrected once connected, and never for another definition", async () => {
  using home = new Home();
  const declare = (extraTools) =>
    home.write(MANIFEST, { version: 1, mcpServers: { toy: toy({ starts: home.path("starts"), extraTools }) } });
  const [grown, added] = ["agent_mcp__toy__grown", "agent_mcp__toy__added"];
  declare([]);
  {
    await using client = await connect(home);
    await client.tools();
    await client.hearAfter("tools/list_changed", () => client.via("toy", "grow", { name: "grown" }));
  }
  const cache = ".config/agentbridge/bridge-cache";
  assertEquals(home.lstat(cache).mode & 0o777, 0o700);
  home.remove("starts");
  {
    await using client = await connect(home);
    assert((await client.toolNames()).includes(grown));
    assert(!home.exists("starts"));
    await client.hearAfter("tools/list_changed", () => client.call("agent_mcp__toy__echo"));
    assert(!(await client.toolNames()).includes(grown));
  }
  declare(["added"]);
  {
    await using client = await connect(home);
    assert((await client.toolNames()).includes(added));
  }
  for (const { name } of Deno.readDirSync(home.path(cache))) home.write(`${cache}/${name}`, '{"version":1,"tools":[7');
  await using client = await connect(home);
  assert((await client.toolNames()).includes(added));
});

Deno.test("edits are picked up and announced, and a broken one keeps the last good config", async () => {
  using home = homeWith({ stays: toy(), goes: toy() });
  await using client = await connect(home);
  await client.tools();
  const pidOf = async (server) => said(await client.via(server, "state")).pid;
  const [stays, goes] = [await pidOf("stays"), await pidOf("goes")];
  const running = client.via("goes", "work", { steps: 1, pause: 700 });
  const good = { version: 1, mcpServers: { stays: toy(), comes: toy() } };
  await client.hearAfter("tools/list_changed", () => home.write(MANIFEST, good));
  const names = await client.toolNames();
  assertEquals(["goes", "comes"].map((server) => names.includes(`agent_mcp__${server}__echo`)), [false, true]);
  assertEquals(said(await running), "worked");
  await until(() => !isRunning(goes), "the removed server to end");

  const status = () => client.fields("agent_config_status");
  home.write(MANIFEST, '{ "version": 1, "mcpServers": { "half');
  await until(async () => (await status()).manifest_status === "invalid_config", "the broken edit to show");
  assert((await status()).manifest_errors[0].includes("config.json"));
  assertEquals([await client.toolNames(), await pidOf("stays")], [names, stays]);

  await client.hearAfter("resources/list_changed", () => {
    home.write(MANIFEST, good);
    home.skill(".agents/skills/fresh");
  });
  assert((await client.toolNames()).includes("activate_skill__fresh"));
  assertEquals((await status()).manifest_status, "loaded");
});

Deno.test("a profile adds its servers, with a target's overrides", async () => {
  using home = new Home();
  const mcps = { toy: { transport: "stdio", ...toy(), env: { WHO: "all" } } };
  home.profile({ mcps, overrides: { cx: { mcps: { toy: { env: { WHO: "codex" } } } } } });
  await using client = await connect(home, ["--profile", "main", "--target", "cx"]);
  assertEquals(said(await client.via("toy", "env")).env.WHO, "codex");
});

Deno.test("requests that are piped in all at once are answered before the bridge ends", async () => {
  using home = homeWith({ toy: toy() });
  await using client = open(home, ["--server", "toy"]);
  const digits = '{"id":12345678901234567890}';
  client.send("initialize", { protocolVersion: "2024-11-05", capabilities: {} });
  client.bridge.writeLine(`{"jsonrpc":"2.0","id":"big","method":"toy/raw","params":${digits}}`);
  const large = "é".repeat(500_000);
  const echo = client.call("echo", { large });
  await client.bridge.endInput();
  assertEquals((await client.bridge.ended).code, 0);
  assertEquals(client.received[0].result.protocolVersion, "2024-11-05");
  assert(client.bridge.lines.some((line) => line.includes(digits)), "a 64-bit number was rounded");
  assertEquals(said(await echo), { large });
});

Deno.test("wrong options are refused with a next step", async () => {
  using home = new Home();
  home.profile({}, { version: 1, mcpServers: { off: toy({}, { enabled: false }) } });
  for (
    const [args, expected] of [
      [["--port", "80"], "--port and --no-token need --http"],
      [["--http", "--port", "many"], "--port must be a number"],
      [["--target", "cx"], "--target needs --profile"],
      [["--profile", "nope"], "main"],
      [["--workdir", "nope"], "there is no such folder"],
      [["--server", "nope"], "Servers: off"],
      [["--server", "off"], "is switched off"],
    ]
  ) {
    const { code, out, err } = await home.agb("serve", ...args);
    assert(code === 2 && out === "" && err.includes(expected), `${args}: ${err}`);
  }
});

Deno.test("a remote server that changes its tools or goes away without a word is not taken on trust", async () => {
  const names = ["one"];
  let isDown = false;
  await using remote = serveMcp(async (request) => {
    if (isDown) return new Response("Down", { status: 503 });
    const { id, method } = request.method === "POST" ? await request.clone().json() : {};
    const tools = names.map((name) => ({ name, inputSchema: { type: "object" } }));
    if (method === "tools/list") return Response.json({ jsonrpc: "2.0", id, result: { tools } });
  });
  using home = homeWith({ s: { type: "http", url: remote.url } });
  {
    await using client = await connect(home);
    await client.tools();
    names.push("two");
    assertEquals((await client.fields("list_agent_mcp_tools", { server: "s" })).tools.length, 2);
    names.push("three");
    assertEquals((await client.call("agent_mcp__s__three")).content[0].text, "ok");
    isDown = true;
    assertEquals((await client.fields("list_agent_mcp_servers")).s.available, false);
    assert((await client.send("tools/call", { name: "agent_mcp__s__four" })).error.message.includes("HTTP 503"));
    isDown = false;
    assertEquals((await client.fields("list_agent_mcp_servers")).s.available, true);
  }
  names.push("four");
  await using client = await connect(home);
  await client.hearAfter("tools/list_changed", () => client.tools());
  assert((await client.toolNames()).includes("agent_mcp__s__four"));
});
