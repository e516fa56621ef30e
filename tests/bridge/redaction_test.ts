import { assert, assertEquals } from "@std/assert";
import { MANIFEST } from "../support/home.ts";
import { connect, homeWith, toy } from "./support/bridge.ts";
import { serveToy } from "./support/toy_http.ts";

/** Each has characters that are spelled differently in JSON and in an address. */
const canary = (name) => `CANARY-${name}"/+9fK2`;

Deno.test("no secret shows in a status, log, error or file, even when servers echo it", async () => {
  const echo = ({ url, headers }) =>
    url.includes("refuse") && new Response(JSON.stringify([url, [...headers]]), { status: 500 });
  await using remote = serveToy({ refuse: echo });
  const headers = { "Authorization": "Bearer ${BEARER}", "X-Api-Key": canary("literal") };
  using home = homeWith({
    program: toy({}, { env: { API_TOKEN: "${PLAIN}", STORED: { secret: "key" } }, auth: { mode: "secret" } }),
    web: { type: "http", url: `${remote.url}/mcp?k=\${QUERY}`, headers },
    events: { type: "sse", url: `${remote.url}/sse`, headers },
    refusing: { type: "http", url: `${remote.url}/refuse/\${QUERY}`, headers },
    whole: { type: "http", url: "${ADDRESS}" },
  });
  home.vars = {
    BEARER: canary("bearer"),
    QUERY: "CANARYquery",
    PLAIN: "CANARYplain",
    ADDRESS: `${remote.url}/refuse?key=CANARYaddress`,
  };
  const setting = home.command(["mcp", "secret", "set", "program", "key", "--stdin"], { stdin: "piped" }).spawn();
  await new Response(canary("stored")).body.pipeTo(setting.stdin);
  assertEquals((await setting.output()).code, 0);

  await using client = await connect(home);
  await client.tools();
  for (const server of ["web", "events", "refusing", "whole", "program"]) {
    for (const as of ["result", "error", ...server === "program" ? ["exit"] : []]) {
      const call = { name: "call_agent_mcp_tool", arguments: { server, tool: "leak", args: { as } } };
      const reply = JSON.stringify(await client.send("tools/call", call));
      assert(reply.includes("•••"), `${server} echoed nothing as ${as}: ${reply}`);
    }
  }
  for (const tool of ["agent_config_status", "list_agent_mcp_servers", "list_agent_mcp_tools"]) await client.call(tool);
  await client.bridge.endInput();
  await client.bridge.ended;

  assert(client.heard("message").length >= 6 && client.bridge.log.includes('"API_TOKEN":"•••"'));
  const files = JSON.stringify(home.snapshot({ skip: new RegExp(`credentials|${MANIFEST}`) }));
  const shown = [...client.bridge.lines, client.bridge.log, files].join("\n");
  assertEquals(shown.match(/.{0,40}CANARY.{0,40}/g), null);
});
