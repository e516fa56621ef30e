// Uses the reference server through the bridge, where only loopback can be reached. Arguments: its script, a transport.

import { assert, assertEquals } from "@std/assert";
import { connect, homeWith } from "../bridge/support/bridge.ts";
import { until } from "../support/home.ts";

const [script, type] = Deno.args;
const PORT = 3001;

async function startRemote() {
  const args = [script, type === "sse" ? "sse" : "streamableHttp"];
  const server = new Deno.Command("node", { args, env: { PORT: `${PORT}` }, stdout: "null", stderr: "null" }).spawn();
  const isUp = () => Deno.connect({ port: PORT }).then((socket) => (socket.close(), true), () => false);
  await until(isUp, "the server to listen");
  return server;
}

async function checkTools(client, nameOf) {
  const names = await client.toolNames();
  const textOf = async (tool, args, meta) => JSON.stringify((await client.call(nameOf(tool), args, meta)).content);
  assert(names.includes(nameOf("echo")), names.join());
  assert((await textOf("echo", { message: "ahoy" })).includes("ahoy"));
  const image = (await client.call(nameOf("get-tiny-image"))).content.find(({ type }) => type === "image");
  assertEquals([image.mimeType, atob(image.data).slice(1, 4)], ["image/png", "PNG"]);
  await textOf("trigger-long-running-operation", { duration: 0.5, steps: 5 }, { progressToken: "p" });
  // Over HTTP it sends progress on another stream than the reply, which may overtake the last step.
  const steps = client.heard("progress").map(({ progressToken, progress }) => progressToken + progress);
  assertEquals(steps.slice(0, 2), ["p1", "p2"]);
  const { structuredContent } = await client.call(nameOf("get-structured-content"), { location: "Chicago" });
  assertEquals(typeof structuredContent.temperature, "number");
  assert((await textOf("trigger-sampling-request", { prompt: "Hello" })).includes("hi"));
  assert((await textOf("trigger-elicitation-request")).includes("Ada"));
}

await using _remote = type === "stdio" ? undefined : await startRemote();
const url = `http://127.0.0.1:${PORT}/${type === "sse" ? "sse" : "mcp"}`;
using home = homeWith({ everything: type === "stdio" ? { command: "node", args: [script] } : { type, url } });
home.vars.PATH = Deno.env.get("PATH");

for (const era of ["legacy", "modern"]) {
  await using gateway = await connect(home, [], { era });
  // Unlike a list of all servers, this waits however long the start takes.
  await gateway.fields("list_agent_mcp_tools", { server: "everything" });
  await checkTools(gateway, (tool) => `agent_mcp__everything__${tool.replaceAll("-", "_")}`);

  await using proxy = await connect(home, ["--server", "everything"], { era });
  await checkTools(proxy, (tool) => tool);
  const { resources: [{ uri }] } = await proxy.request("resources/list");
  assertEquals((await proxy.request("resources/read", { uri })).contents[0].uri, uri);
  assert((await proxy.request("prompts/get", { name: "simple-prompt" })).messages.length > 0);
}
