import { assert, assertEquals } from "@std/assert";
import { toFileUrl } from "@std/path";
import { Home, MANIFEST, ROOT, until } from "../support/home.ts";
import { connect, homeWith, isRunning, open, said, toy } from "./support/bridge.ts";
import { serveToy } from "./support/toy_http.ts";

const errorIn = ({ isError, content }) => isError ? content[0].text : "no error";

Deno.test("a program that ends fails its calls with its last words, and is started again with its subscriptions", async () => {
  using home = homeWith({ toy: toy() });
  await using client = await connect(home, ["--server", "toy"]);
  await client.request("resources/subscribe", { uri: "toy://kept" });
  const { pid } = await client.fields("state");
  const hanging = client.call("hang");
  for (const result of [await client.call("exit"), await hanging]) {
    assert(/^"toy" ended with exit code 3\n.*going down/s.test(errorIn(result)), errorIn(result));
  }
  const state = await client.fields("state");
  assertEquals([state.pid === pid, state.subscribed], [false, ["toy://kept"]]);
  assertEquals(client.heard("tools/list_changed").length, 1);
});

Deno.test("a remote server that restarts, or comes up late, is connected again", async () => {
  const { port, url, ...absent } = serveToy();
  await absent[Symbol.asyncDispose]();
  using home = homeWith({ web: { type: "http", url: `${url}/mcp` }, events: { type: "sse", url: `${url}/sse` } });
  await using client = await connect(home);
  assertEquals((await client.tools()).length, 7);
  assert(errorIn(await client.via("web", "echo")).startsWith('"web" cannot be reached'));
  await using remote = serveToy({ port });
  await until(async () => (await client.toolNames()).filter((name) => name.endsWith("__echo")).length === 2, "both");
  await until(() => client.heard("tools/list_changed").length > 0, "their announcement");

  remote.restart();
  const calls = [1, 2, 3].map((n) => client.via("web", "echo", { n }));
  assertEquals((await Promise.all(calls)).map(said), [{ n: 1 }, { n: 2 }, { n: 3 }]);
  assertEquals(said(await client.via("events", "echo", { n: 4 })), { n: 4 });
  await client.bridge.endInput();
  await client.bridge.ended;
  assertEquals(remote.sessions.size, 1, "only the SSE session, which has no way to be ended, is left");
});

Deno.test("a timeout ends a silent call and cancels it, while progress keeps another alive", async () => {
  using home = homeWith({
    toy: toy({}, { timeoutSeconds: 0.8 }),
    stuck: toy({ gate: "/never" }, { startTimeoutSeconds: 0.2 }),
  });
  await using client = await connect(home);
  const [silent, working, stuck] = await Promise.all([
    client.via("toy", "hang"),
    client.via("toy", "work", { steps: 24, pause: 50 }),
    client.via("stuck", "echo"),
  ]);
  assert(errorIn(silent).startsWith('"toy" gave no reply or progress for 0.8 s'), errorIn(silent));
  assertEquals([said(working), client.heard("progress")], ["worked", []]);
  assert(errorIn(stuck).includes("startTimeoutSeconds"), errorIn(stuck));
  assertEquals(said(await client.via("toy", "state")).cancelled, 1);
});

Deno.test("allowed and denied tools are enforced on lists and calls, in the gateway and the proxy", async () => {
  using home = homeWith({ toy: toy({}, { allowTools: ["e*", "state"], denyTools: ["exit", "en*"] }) });
  await using proxy = await connect(home, ["--server", "toy"]);
  await using gateway = await connect(home);
  assertEquals(await proxy.toolNames(), ["echo", "state"]);
  assertEquals((await gateway.toolNames()).slice(7), ["agent_mcp__toy__echo", "agent_mcp__toy__state"]);
  for (const name of ["exit", "picture", ["echo"]]) {
    assert((await proxy.send("tools/call", { name })).error.message.includes("not allowed"));
  }
  const call = { name: "call_agent_mcp_tool", arguments: { server: "toy", tool: "env" } };
  assert((await gateway.send("tools/call", call)).error.message.includes("not allowed"));
});

Deno.test("variables are filled in at the start, and the bridge's own secrets reach no program", async () => {
  using home = new Home();
  const env = { A: "${SET}-${FORWARDED:-one}-${EMPTY:-two}", LITERAL: "pa$word" };
  const lacking = ["UNSET", "FORWARDED", "EMPTY", "AGB_PASSPHRASE"];
  const mcpServers = Object.fromEntries(lacking.map((name) => [name, toy({}, { env: { X: `\${${name}}` } })]));
  home.write(MANIFEST, { version: 1, mcpServers: { ...mcpServers, toy: toy({}, { env, cwd: "." }) } });
  home.vars = {
    SET: "yes",
    FORWARDED: "${FORWARDED}",
    EMPTY: "",
    AGB_PASSPHRASE: "open up",
    AGB_BRIDGE_TOKEN: "t0ken",
  };
  await using client = await connect(home);
  const seen = said(await client.via("toy", "env"));
  assertEquals([seen.env.A, seen.env.LITERAL, seen.env.SET], ["yes-one-two", "pa$word", "yes"]);
  assertEquals(Object.keys(seen.env).filter((name) => /^AGB_|FORWARDED/.test(name)), []);
  assertEquals(seen.cwd, home.path(".config/agentbridge"));
  for (const name of lacking) assert(errorIn(await client.via(name, "echo")).includes(`needs \${${name}}, which is`));

  await using proxy = open(home, ["--server", "UNSET"]);
  assert((await proxy.send("initialize")).error.message.includes("Set UNSET"));
});

Deno.test("a server hears of the client's abilities and roots, and is refused what the client cannot do", async () => {
  using home = homeWith({ old: toy(), new: toy({ era: "modern" }) });
  const capabilities = { roots: { listChanged: true } };
  await using client = await connect(home, [], { capabilities });
  const refusal = "The client does not support sampling";
  assertEquals(said(await client.via("old", "ask", { kinds: ["sampling"] })), [{ error: refusal }]);
  assert(errorIn(await client.via("new", "ask", { kinds: ["sampling"] })).endsWith(refusal));
  client.notify("notifications/roots/list_changed");
  const { clientCapabilities, rootsChanged } = said(await client.via("old", "state"));
  assertEquals([clientCapabilities, rootsChanged], [capabilities, 1]);
});

Deno.test("a modern HTTP server gets the headers that repeat a call", async () => {
  const seen = [];
  await using remote = serveToy({ era: "modern", refuse: ({ headers }) => void seen.push(new Headers(headers)) });
  using home = homeWith({ toy: { type: "http", url: `${remote.url}/mcp`, headers: { "X-Team": "blue" } } });
  await using client = await connect(home);
  await client.via("toy", "picture", { zone: "Zürich" });
  const headers = seen.find((headers) => headers.get("mcp-method") === "tools/call");
  const expected = ["picture", "=?base64?WsO8cmljaA==?=", "blue"];
  assertEquals(["mcp-name", "mcp-param-zone", "x-team"].map((name) => headers.get(name)), expected);
});

for (const way of ["the end of its input", "SIGTERM", "SIGKILL"]) {
  Deno.test(`not even a stubborn program or its descendant outlives the bridge after ${way}`, async () => {
    using home = homeWith({ toy: toy() });
    await using client = await connect(home, ["--server", "toy"]);
    const pids = await client.fields("dig");
    assertEquals(pids.map(isRunning), [true, true]);
    if (way.startsWith("SIG")) client.bridge.process.kill(way);
    else await client.bridge.endInput();
    assertEquals((await client.bridge.ended).success, way !== "SIGKILL");
    await until(() => !pids.some(isRunning), "both to end");
  });
}

Deno.test("a probe counts tools or says why not, and leaves nothing running", async () => {
  await using remote = serveToy();
  using home = new Home();
  const starts = home.path("starts");
  const mcpServers = {
    good: toy({ era: "modern", starts }, { allowTools: ["echo", "state"] }),
    web: { type: "http", url: `${remote.url}/mcp`, allowTools: ["echo"] },
    stuck: toy({ gate: "/never", starts }),
    login: { type: "http", url: `${remote.url}/mcp`, auth: { mode: "oauth" } },
  };
  home.write(MANIFEST, { version: 1, mcpServers });
  const from = (path) => JSON.stringify(toFileUrl(`${ROOT}core/${path}.ts`));
  // In a process of its own, which ends only if nothing is left to wait for.
  const script = `
    import { loadBridgeConfig } from ${from("app/bridge_config")};
    import { probeUpstream } from ${from("bridge/upstream/probe")};
    import { createEnvironment } from ${from("host/environment")};
    import { openWorkspace } from ${from("store/workspace")};
    const workspace = openWorkspace(createEnvironment(Deno.env.toObject(), Deno.cwd()));
    const { upstreams } = await loadBridgeConfig({ workspace });
    const probe = (one) => probeUpstream(workspace, one, { timeoutSeconds: one.name === "stuck" ? 0.5 : 60 });
    console.log(JSON.stringify(await Promise.all(upstreams.values().map(probe))));`;
  const { stdout, stderr } = await home.command([], { args: ["eval", "--config", `${ROOT}deno.json`, script] })
    .output();
  assert(stdout.length > 0, new TextDecoder().decode(stderr));
  const [good, web, stuck, login] = JSON.parse(new TextDecoder().decode(stdout));
  assertEquals([good.toolCount, good.era, web.toolCount, web.era], [2, "modern", 1, "legacy"]);
  assertEquals([stuck.error, typeof stuck.milliseconds], ['"stuck" was not ready after 0.5 s', "number"]);
  assertEquals([login.auth.status, login.error.includes("agb mcp auth login")], ["unauthorized", true]);
  assertEquals(home.read("starts").trim().split("\n").filter(isRunning), []);
});

Deno.test("a proxy follows edits to its server, and keeps the last good one over a broken edit", async () => {
  using home = homeWith({ toy: toy() });
  const declare = (fields) => home.write(MANIFEST, { version: 1, mcpServers: { toy: toy({}, fields) } });
  await using client = await connect(home, ["--server", "toy"]);
  await client.request("resources/subscribe", { uri: "toy://kept" });
  await client.hearAfter("tools/list_changed", () => declare({ allowTools: ["state"] }));
  assertEquals(await client.toolNames(), ["state"]);
  const { pid, subscribed } = await client.fields("state");
  assertEquals(subscribed, ["toy://kept"]);

  home.write(MANIFEST, "{ broken");
  await until(() => client.bridge.log.includes("config.json"), "the complaint");
  assertEquals((await client.fields("state")).pid, pid);
  home.write(MANIFEST, { version: 1 });
  await until(() => !isRunning(pid), "the removed server to end");
  assert(errorIn(await client.call("state")).includes("switched off"));
  await client.hearAfter("tools/list_changed", () => declare({}));
  assertEquals(await client.fields("echo", { back: true }), { back: true });
});
