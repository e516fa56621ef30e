import { assert, assertEquals, assertMatch, assertStringIncludes } from "@std/assert";
import { Home, MANIFEST, SHARED } from "../support/home.ts";
import { inClaude, sharedServers, sharingHome } from "../support/shared.ts";

const SSE = { transport: "sse", url: "https://x.example/sse?v=${V:-1}", bearerTokenEnv: "TOK" };

Deno.test("the plan suggests the bridge for what an agent cannot express, and the route installs it", async () => {
  using home = new Home();
  home.profile({ mcps: { old: SSE } });
  const left = (await home.run("plan")).changes.filter(({ status }) => status === "unsupported");
  assert(left.length >= 3 && left.every(({ reason }) => reason.includes('"route": "bridge"')));

  home.profile({
    mcps: { old: { ...SSE, route: "bridge" } },
    overrides: { pi: { mcps: { old: { denyTools: ["rm"] } } } },
  });
  await home.sync();
  const { command, args, env_vars } = home.servers("cx").old;
  assertEquals([command, env_vars], [Deno.execPath(), ["V", "TOK"]]);
  assertEquals(args.slice(args.indexOf("serve")), [
    "serve",
    "--server",
    "old",
    "--config",
    home.path(MANIFEST),
    "--profile",
    "main",
  ]);
  assertEquals([home.servers("pi").old.env, home.servers("pi").old.args.slice(-2)], [{ TOK: "${TOK}" }, [
    "--target",
    "pi",
  ]]);
});

Deno.test("a login or a secret implies the route, and the bridge's own entry never flows back", async () => {
  using home = await sharingHome();
  const vault = { type: "http", url: "https://x.example", headers: { "X-Key": { secret: "key" } } };
  home.editJson(
    `${SHARED}/mcp.json`,
    ({ mcpServers }) =>
      Object.assign(mcpServers, { vault, login: { type: "http", url: "https://x.example", auth: { mode: "oauth" } } }),
  );
  await home.sync();
  for (const name of ["vault", "login"]) assert(home.servers("ag")[name].args.includes("serve"));
  assertEquals(home.servers("cx").vault.env_vars, ["AGB_PASSPHRASE"]);
  inClaude(
    home,
    (servers) => Object.assign(servers, { copy: servers.vault, bridge: { command: "agb", args: ["serve"] } }),
  );
  await home.writesNothing(0, "sync");
  await home.writesNothing(2, "import", "bridge");
  assertEquals(sharedServers(home).vault, vault);
});

Deno.test("options that contradict each other are refused", async () => {
  const wrong = [
    [{ ...SSE, route: "direct", denyTools: ["x"] }, /route cannot be "direct"/],
    [{ transport: "stdio", command: "x", auth: { mode: "oauth" } }, /only with an http or sse server/],
    [{ ...SSE, headers: { K: { secret: "k" } }, auth: { mode: "oauth" } }, /"mode": "secret"/],
    [{ ...SSE, headers: { K: { secrets: "k" } } }, /nearest is "secret"/],
  ];
  for (const [server, expected] of wrong) {
    using home = new Home();
    home.profile({ mcps: { a: server } });
    assertMatch((await home.writesNothing(2, "sync")).err, expected);
  }
  using home = new Home({ "app/.mcp.json": { mcpServers: { a: { command: "x", env: { K: { secret: "k" } } } } } });
  await home.ok("trust", "app", "--yes");
  assertStringIncludes((await home.writesNothing(2, "sync", "--project", "app")).out, "serves no project");
});
