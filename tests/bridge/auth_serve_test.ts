import { assert, assertEquals, assertRejects, assertStringIncludes } from "@std/assert";
import { MANIFEST, until } from "../support/home.ts";
import { serveMcp, serveOAuth } from "./auth_mock.ts";
import {
  agentFor,
  CANARY,
  encrypt,
  homeWith,
  keyed,
  login,
  oauth,
  setSecret,
  statusOf,
  STORE,
} from "./auth_support.ts";
import { connect, isRunning, said, toy } from "./support/bridge.ts";

const whoami = (agent) => agent.call("call_agent_mcp_tool", { server: "s", tool: "whoami" });
const together = (agent) => Promise.all([1, 2, 3, 4].map(() => whoami(agent)));
const expire = (home) =>
  home.editJson(STORE, ({ logins }) => Object.assign(logins[0].tokens, { obtainedAt: 0, expiresAt: 1 }));

async function assertNothingShown(agent, ...texts) {
  const statuses = [await agent.call("agent_config_status"), await agent.call("list_agent_mcp_servers")];
  const shown = [...texts, ...statuses, agent.log()].join("\n");
  assert(!shown.includes(CANARY), shown);
}

Deno.test("a running bridge picks up a secret, follows its changes and never shows it", async () => {
  let key;
  await using mock = serveMcp(({ headers }) => void (key = headers.get("x-key")), () => new Error(`Bad key ${key}`));
  using home = homeWith({ s: keyed(mock.url) });
  await using agent = await agentFor(home, []);
  assertStringIncludes(await whoami(agent), "Run: agb mcp secret set s key");
  for (const value of [`${CANARY}-1`, `${CANARY}-2`]) {
    await setSecret(home, "s", "key", value);
    const answer = await whoami(agent);
    assertEquals([key, answer.includes("Bad key")], [value, true], answer);
    await assertNothingShown(agent, answer);
  }
});

Deno.test("an edited address gets no request with the old one's secret", async () => {
  let requests = 0;
  await using other = serveMcp(() => void requests++);
  await using first = serveMcp(() => {});
  using home = homeWith({ s: keyed(first.url) });
  await setSecret(home, "s", "key", CANARY);
  home.editJson(MANIFEST, ({ mcpServers }) => mcpServers.s.url = other.url);
  await using agent = await agentFor(home, []);
  assertStringIncludes(await whoami(agent), "stored for another address");
  assertEquals(requests, 0);
});

Deno.test("a running bridge picks up a login, and refreshes it once for many calls", async () => {
  await using mock = serveOAuth();
  using home = homeWith({ s: oauth(mock.url) });
  await using agent = await agentFor(home, []);
  assertStringIncludes(await whoami(agent), "Run: agb mcp auth s");
  await login(home, "s");
  assertEquals(await whoami(agent), "ok");
  expire(home);
  assertEquals([await together(agent), mock.refreshes], [["ok", "ok", "ok", "ok"], 1]);
  mock.access.clear();
  assertEquals([await together(agent), mock.refreshes], [["ok", "ok", "ok", "ok"], 2]);

  mock.echoes = true;
  expire(home);
  const echo = await whoami(agent);
  assertStringIncludes(echo, "Bad ");
  await assertNothingShown(agent, echo);
  await home.ok("mcp", "auth", "s", "--logout");
  assertStringIncludes(await whoami(agent), "Run: agb mcp auth s");
});

Deno.test("a login outlasts an outage, and ends only when its refresh token is refused", async () => {
  await using mock = serveOAuth();
  using home = homeWith({ s: oauth(mock.url) });
  await login(home, "s");
  await using agent = await agentFor(home, []);
  assertEquals(await whoami(agent), "ok");
  expire(home);
  mock.isDown = true;
  const outage = await whoami(agent);
  assertStringIncludes(outage, "It is kept");
  mock.isDown = false;
  assertEquals(await whoami(agent), "ok");

  mock.refusesAll = true;
  assertStringIncludes(await whoami(agent), "Run: agb mcp auth s");
  mock.isEnded = true;
  const ended = await whoami(agent);
  assertStringIncludes(ended, "has expired");
  assertEquals((await statusOf(home, "s")).authorized, false);
  await assertNothingShown(agent, outage, ended);
});

Deno.test("a demand for more scopes is added to the next login", async () => {
  await using mock = serveOAuth();
  using home = homeWith({ s: oauth(mock.url, { scopes: ["read"] }) });
  await login(home, "s");
  await using agent = await agentFor(home, []);
  assertEquals(await whoami(agent), "ok");
  mock.needs = "write";
  assertStringIncludes(await whoami(agent), "more scopes");
  await login(home, "s");
  assertEquals([mock.asked[1].scope, await whoami(agent)], ["read write", "ok"]);
});

Deno.test("under AGB_DRY_RUN a bridge does not spend a refresh token", async () => {
  await using mock = serveOAuth();
  using home = homeWith({ s: oauth(mock.url) });
  await login(home, "s");
  expire(home);
  home.vars.AGB_DRY_RUN = "1";
  await using agent = await agentFor(home, []);
  assertStringIncludes(await whoami(agent), "AGB_DRY_RUN");
  assertEquals(mock.refreshes, 0);
});

Deno.test("a login serves an SSE server too", async () => {
  await using mock = serveOAuth();
  using home = homeWith({ s: { ...oauth(`${mock.url}?sse`), type: "sse" } });
  await using agent = await agentFor(home, []);
  assertStringIncludes(await whoami(agent), "Run: agb mcp auth s");
  await login(home, "s");
  for (const refreshes of [1, 2]) {
    mock.access.clear();
    assertEquals([await whoami(agent), mock.refreshes], ["ok", refreshes]);
  }
});

Deno.test("a program gets its secret, and what it prints of it is masked", async () => {
  const script = 'Deno.writeTextFileSync("given", Deno.env.get("KEY")); console.error("Bad key", Deno.env.get("KEY"))';
  const env = { KEY: { secret: "key", prefix: "k-" } };
  using home = homeWith({ s: { command: Deno.execPath(), args: ["eval", script], env, auth: { mode: "secret" } } });
  await using agent = await agentFor(home, []);
  assertStringIncludes(await whoami(agent), "Run: agb mcp secret set s key");
  await setSecret(home, "s", "key", CANARY);
  const answer = await whoami(agent);
  assertEquals(home.read("given"), `k-${CANARY}`);
  await until(() => agent.log().includes("Bad key"), "the program's output");
  await assertNothingShown(agent, answer);
});

Deno.test("a bridge without the passphrase says that the store is locked", async () => {
  await using mock = serveMcp(() => {});
  using home = homeWith({ s: keyed(mock.url) });
  await setSecret(home, "s", "key", CANARY);
  await encrypt(home, "right");
  // This is how some agents forward a variable that is not set.
  home.vars.AGB_PASSPHRASE = "${AGB_PASSPHRASE}";
  await using agent = await agentFor(home, []);
  assertStringIncludes(await whoami(agent), "Set AGB_PASSPHRASE");
  assertStringIncludes(await agent.call("list_agent_mcp_servers"), '"locked"');
});

Deno.test("a program is started again when its secret changes, and loses one that is deleted", async () => {
  using home = homeWith({ s: toy({}, { env: { KEY: { secret: "key" } }, auth: { mode: "secret" } }) });
  await setSecret(home, "s", "key", "first");
  await using client = await connect(home, ["--server", "s"]);
  const pidNow = async () => (await client.fields("state")).pid;
  const first = await pidNow();
  await setSecret(home, "s", "unused", "other");
  assertEquals(await pidNow(), first);

  const running = client.call("work", { steps: 10, pause: 100 }, { progressToken: 1 });
  await until(() => client.heard("progress").length > 0, "the call to begin");
  await setSecret(home, "s", "key", "second");
  const seen = await Promise.all([client.fields("env"), client.fields("env")]);
  assertEquals([seen.map(({ env }) => env.KEY), said(await running)], [["second", "second"], "worked"]);
  await until(() => !isRunning(first), "the first process to end");

  const second = await pidNow();
  await home.ok("mcp", "secret", "delete", "s", "key");
  assertStringIncludes((await client.call("env")).content[0].text, "Run: agb mcp secret set s key");
  assert(!isRunning(second));
});

Deno.test("a modern client of a proxy is told to log in, and is served once that is done", async () => {
  await using mock = serveOAuth();
  using home = homeWith({ s: oauth(mock.url) });
  const options = { versionNegotiation: { mode: { pin: "2026-07-28" } } };
  await using agent = await agentFor(home, ["--server", "s"], { options });
  await assertRejects(() => agent.client.listTools(), Error, "Run: agb mcp auth s");
  await using listener = await connect(home, ["--server", "s"], { era: "modern" });
  await listener.hearAfter("subscriptions/acknowledged", () => {
    listener.send("subscriptions/listen", { notifications: { toolsListChanged: true } });
  });
  await listener.hearAfter("tools/list_changed", () => login(home, "s"));
  assertEquals([await agent.call("whoami"), (await agent.client.listPrompts()).prompts], ["ok", []]);
});
