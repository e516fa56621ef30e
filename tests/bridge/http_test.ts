import { assert, assertEquals } from "@std/assert";
import { until } from "../support/home.ts";
import { ANSWERS, connectOverHttp, homeWith, isRunning, listen, said, toy } from "./support/bridge.ts";

const HANDSHAKE = JSON.stringify({ jsonrpc: "2.0", id: 1, method: "initialize", params: {} });

/** By hand, since `fetch` chooses the Host header and the length by itself. */
async function statusOf(url, headers, body = HANDSHAKE) {
  const { port, host } = new URL(url);
  using socket = await Deno.connect({ hostname: "127.0.0.1", port: Number(port) });
  const lines = Object.entries({ host, "content-length": body.length, ...headers }).map((pair) => pair.join(": "));
  await socket.write(new TextEncoder().encode(["POST /mcp HTTP/1.1", ...lines, "", body].join("\r\n")));
  const start = new Uint8Array(12);
  await socket.read(start);
  return Number(new TextDecoder().decode(start).slice(9));
}

Deno.test("the bridge listens on loopback, and turns away all but local programs with its token", async () => {
  using home = homeWith({});
  await using bridge = await listen(home);
  const { url, headers } = bridge;
  assert(/^http:\/\/127\.0\.0\.1:\d+\/mcp$/.test(url), url);
  for (
    const [changed, status, body] of [
      [{}, 200],
      [{ origin: "http://localhost:5173" }, 200],
      [{ authorization: "" }, 401],
      [{ authorization: headers.authorization.slice(0, -1) }, 401],
      [{ authorization: `${headers.authorization}0` }, 401],
      [{ host: "localhost.example.com" }, 403],
      [{ origin: "https://example.com" }, 403],
      [{ origin: "null" }, 403],
      [{ "content-type": "text/plain" }, 415],
      [{ "content-length": 17 * 2 ** 20 }, 413],
      [{}, 400, "{oops"],
      [{}, 400, HANDSHAKE.replace("initialize", "ping")],
      [{ "mcp-session-id": "unknown" }, 404, HANDSHAKE.replace("initialize", "ping")],
    ]
  ) assertEquals(await statusOf(url, { ...headers, ...changed }, body), status, JSON.stringify(changed));

  const body = ReadableStream.from(Array(17).fill(new Uint8Array(2 ** 20)));
  const unmeasured = await fetch(url, { method: "POST", headers, body });
  assertEquals([unmeasured.status, (await unmeasured.json()).error.message], [
    413,
    "The body is over the limit of 16 MB",
  ]);
  const { code, err } = await home.agb("serve", "--http", "--port", new URL(url).port);
  assert(code === 2 && err.includes("Choose another with --port"), err);
});

Deno.test("the token can come from a variable, which is not printed, or be switched off", async () => {
  using home = homeWith({});
  home.vars.AGB_BRIDGE_TOKEN = "a-token-of-my-own";
  await using guarded = await listen(home);
  await using open = await listen(home, ["--no-token"]);
  const authorization = "Bearer a-token-of-my-own";
  assertEquals(await statusOf(guarded.url, guarded.headers), 401);
  assertEquals(await statusOf(guarded.url, { ...guarded.headers, authorization }), 200);
  assert(!guarded.lines.join().includes("a-token"));
  assertEquals(await statusOf(open.url, open.headers), 200);
  home.vars.AGB_BRIDGE_TOKEN = "short";
  assert((await home.agb("serve", "--http")).err.includes("at least 16"));
});

Deno.test("clients that share a server and use the same ids never get each other's messages", async () => {
  using home = homeWith({ toy: toy() });
  await using bridge = await listen(home, ["--server", "toy"]);
  using first = await connectOverHttp(bridge);
  using second = await connectOverHttp(bridge);
  using modern = await connectOverHttp(bridge, { era: "modern" });
  const clients = [first, second, modern];
  await Promise.all(clients.map(async (client, who) => {
    const calls = Array.from({ length: 20 }, (_, n) => ({ who, n }));
    const working = client.call("work", { steps: who + 1 }, { progressToken: "same" });
    assertEquals(await Promise.all(calls.map((args) => client.fields("echo", args))), calls);
    await working;
    assertEquals(client.heard("progress").map(({ total }) => total), Array(who + 1).fill(who + 1));
  }));

  for (const client of clients) {
    assertEquals(await client.fields("ask", { kinds: ["sampling"] }), [ANSWERS["sampling/createMessage"]]);
  }
  await first.request("resources/subscribe", { uri: "toy://a" });
  await first.call("log");
  await first.hearAfter("resources/updated", () => second.call("touch", { uri: "toy://a" }));
  await second.hearAfter("tools/list_changed", () => first.call("grow", { name: "fresh" }));
  assertEquals([first.heard("message").length, second.heard("message"), second.heard("resources/updated")], [
    2,
    [],
    [],
  ]);

  // With calls of two clients under way, a legacy program's question could be for either.
  const hanging = first.send("tools/call", { name: "hang" });
  await until(async () => (await second.fields("state")).hanging === 1, "the call to arrive");
  second.notify("notifications/cancelled", { requestId: hanging.id });
  const refusal = { error: "The bridge cannot tell which client to ask" };
  assertEquals(await second.fields("ask", { kinds: ["elicitation"] }), [refusal]);
  await second.call("release");
  assertEquals(said((await hanging).result), "released");
  assert(!first.received.some(({ method }) => method === "elicitation/create"));
  const forged = { name: "ask", requestState: "agb-parked:guess" };
  assertEquals((await modern.send("tools/call", forged)).error.code, -32602);
});

Deno.test("a client that hangs up or ends its session has its calls cancelled, and a signal stops the servers", async () => {
  using home = homeWith({ toy: toy() });
  await using bridge = await listen(home, ["--server", "toy"]);
  using observer = await connectOverHttp(bridge);
  using legacy = await connectOverHttp(bridge);
  using modern = await connectOverHttp(bridge, { era: "modern" });
  await legacy.request("resources/subscribe", { uri: "toy://a" });
  for (const client of [legacy, modern]) client.send("tools/call", { name: "hang" });
  await until(async () => (await observer.fields("state")).hanging === 2, "the calls to arrive");
  modern.hangUp();
  assertEquals((await fetch(bridge.url, { method: "DELETE", headers: legacy.headers })).status, 204);
  await until(async () => (await observer.fields("state")).cancelled === 2, "both to be cancelled");
  const { pid, subscribed } = await observer.fields("state");
  assertEquals(subscribed, []);
  bridge.process.kill("SIGINT");
  assertEquals([(await bridge.ended).code, isRunning(pid)], [0, false]);
});
