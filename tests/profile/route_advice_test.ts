import { assert, assertEquals, assertStringIncludes } from "@std/assert";
import { Home, stdio } from "../support/home.ts";

/** The plan's row for one server on one target. */
async function rowOf(target, server) {
  using home = new Home();
  home.profile({ targets: [target], mcps: { a: server } });
  const { changes, out } = await home.run("plan");
  assertEquals(changes.length, 1, out);
  return changes[0];
}

const routed = (server) => ({ ...server, route: "bridge" });
const remote = (fields) => ({ transport: "http", url: "https://x.example", ...fields });
const SECRET = { secret: "key" };

const WITH_THE_ROUTE = [
  ["claude-desktop", { ...stdio("."), cwd: "~/app" }],
  ["claude-desktop", remote()],
  ["cc", remote({ bearerTokenEnv: "NPM_TOKEN" })],
  ["cx", stdio("${X:-d}")],
  ["vscode", { ...stdio(), env: { PATH: "/opt/bin" } }],
  ["zed", stdio("$x")],
];

/** Each with the same server after the advice. */
const WITH_A_SECRET = [
  ["copilot", { ...stdio(), envVars: ["GITHUB_TOKEN"] }, { ...stdio(), env: { GITHUB_TOKEN: SECRET } }],
  ["cc", { ...stdio(), env: { K: "${MCP_CLIENT_SECRET}" } }, { ...stdio(), env: { K: SECRET } }],
  ["claude-desktop", { ...stdio(), env: { K: "${X:-d}" } }, { ...stdio(), env: { K: SECRET } }],
  ["ag", remote({ bearerTokenEnv: "X" }), remote({ headers: { Authorization: { ...SECRET, prefix: "Bearer " } } })],
];

const BEYOND_THE_BRIDGE = [
  ["claude-desktop", stdio(".")],
  ["claude-desktop", { ...stdio("--root=./src"), envVars: ["X"] }],
  ["claude-desktop", stdio("${X:-d}")],
  ["copilot", stdio("${GITHUB_TOKEN:-none}")],
  ["cc", stdio("${OTEL_ENDPOINT:-none}")],
  ["ag", stdio("${X}")],
  ["ag", remote({ headers: { K: "${X}:${Y}" } })],
];

Deno.test("where the plan advises the route, the routed server is taken", async () => {
  for (const [target, server] of WITH_THE_ROUTE) {
    assertStringIncludes((await rowOf(target, server)).reason, 'With "route": "bridge", it would work');
    assertEquals((await rowOf(target, routed(server))).status, "add", target);
  }
});

Deno.test("where the route alone is refused too, the plan advises a secret, which is taken", async () => {
  for (const [target, server, advised] of WITH_A_SECRET) {
    for (const tried of [server, routed(server)]) {
      assertStringIncludes((await rowOf(target, tried)).reason ?? target, '{"secret": NAME}');
    }
    assertEquals((await rowOf(target, advised)).status, "add", target);
  }
});

Deno.test("what the bridge cannot deliver either is refused on both routes, without advice", async () => {
  for (const [target, server] of BEYOND_THE_BRIDGE) {
    for (const tried of [server, routed(server)]) {
      const { status, reason } = await rowOf(target, tried);
      assertEquals(status, "unsupported", JSON.stringify([target, tried]));
      assert(!reason.includes("bridge"), reason);
    }
  }
});
