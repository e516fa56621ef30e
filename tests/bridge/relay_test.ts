import { assert, assertEquals } from "@std/assert";
import { until } from "../support/home.ts";
import { ANSWERS, connect, homeWith, KEY, said, toy } from "./support/bridge.ts";
import { PICTURE_TOOL, PIXEL, QUESTIONS } from "./support/toy.ts";
import { serveToy } from "./support/toy_http.ts";

const SERVERS = [["stdio", "legacy"], ["stdio", "modern"], ["http", "legacy"], ["http", "modern"], ["sse", "legacy"]];

for (const clientEra of ["legacy", "modern"]) {
  for (const [type, era] of SERVERS) {
    Deno.test(`the proxy carries everything between a ${clientEra} client and a ${era} ${type} server`, async () => {
      await using remote = serveToy({ era });
      const url = `${remote.url}/${type === "sse" ? "sse" : "mcp"}`;
      using home = homeWith({ toy: type === "stdio" ? toy({ era }) : { type, url } });
      await using client = await connect(home, ["--server", "toy"], { era: clientEra });
      await checkResults(client);
      await checkNotifications(client);
      await checkCancellation(client);
      await checkSubscriptions(client);
      const answers = said(await client.call("ask", { kinds: Object.keys(QUESTIONS) }));
      assertEquals(answers, Object.values(ANSWERS));
      const { meta } = said(await client.call("state", {}, { trace: "t1" }));
      assertEquals([meta.trace, `${KEY}protocolVersion` in meta], ["t1", era === "modern"]);
    });
  }
}

async function checkResults(client) {
  const { greeting } = client;
  assertEquals(greeting.serverInfo ?? greeting._meta[`${KEY}serverInfo`], { name: "toy", version: "1" });
  assertEquals([greeting.instructions, greeting.capabilities.prompts], ["Play nicely.", {}]);
  assertEquals((await client.tools()).find(({ name }) => name === "picture"), PICTURE_TOOL);
  const { resultType, ...picture } = await client.call("picture");
  assertEquals(picture, { content: [PIXEL], structuredContent: { width: 1 }, _meta: { "toy/drawn": true } });
  assertEquals(resultType, client.era === "modern" ? "complete" : undefined);
  assertEquals((await client.request("prompts/get", { name: "p" })).messages[0].content.text, "p");
  const { completion } = await client.request("completion/complete", { argument: { name: "a", value: "b" } });
  assertEquals(completion.values, ["b!"]);
  assertEquals((await client.request("toy/custom", { value: 7 })).value, 7);
  assertEquals((await client.send("toy/missing")).error.code, -32601);
}

async function checkNotifications(client) {
  await client.call("work", { steps: 2 }, { progressToken: "mine" });
  assertEquals(client.heard("progress"), [1, 2].map((progress) => ({ progressToken: "mine", progress, total: 2 })));
  if (client.era === "legacy") await client.request("logging/setLevel", { level: "warning" });
  else await client.call("log");
  await client.call("log", {}, { [`${KEY}logLevel`]: "warning" });
  assertEquals(client.heard("message"), [{ level: "error", data: "error line" }]);
}

async function checkCancellation(client) {
  const state = async () => said(await client.call("state"));
  const { id } = client.send("tools/call", { name: "hang" });
  await until(async () => (await state()).hanging === 1, "the call to arrive");
  client.notify("notifications/cancelled", { requestId: id });
  await until(async () => (await state()).cancelled === 1, "the cancellation to arrive");
  await client.call("release");
  await state();
  assert(!client.received.some((message) => message.id === id && !message.method), "a cancelled call was answered");
}

async function checkSubscriptions(client) {
  const uri = "toy://watched";
  const notifications = { toolsListChanged: true, resourceSubscriptions: [uri] };
  let listening;
  if (client.era === "legacy") await client.request("resources/subscribe", { uri });
  else {
    const listen = () => void (listening = client.send("subscriptions/listen", { notifications }).id);
    await client.hearAfter("subscriptions/acknowledged", listen);
  }
  await client.hearAfter("tools/list_changed", () => client.call("grow", { name: "fresh" }));
  assert((await client.toolNames()).includes("fresh"));
  await client.call("touch", { uri: "toy://other" });
  await client.hearAfter("resources/updated", () => client.call("touch", { uri }));
  const updates = client.heard("resources/updated").map(({ uri, _meta }) => [uri, _meta?.[`${KEY}subscriptionId`]]);
  assertEquals(updates, [[uri, listening]]);
  if (client.era === "legacy") await client.request("resources/unsubscribe", { uri });
  else client.notify("notifications/cancelled", { requestId: listening });
  await until(async () => said(await client.call("state")).subscribed.length === 0, "the subscription to end");
}
