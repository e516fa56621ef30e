import { assert, assertEquals, assertStringIncludes } from "@std/assert";
import { Home, MANIFEST, stdio, until } from "../support/home.ts";

const decode = (bytes) => new TextDecoder().decode(bytes);
const ignore = Deno.build.os === "windows";

/** A home with a stand-in for Claude, which prints how it was started. */
function withAgent(
  script = 'echo "home=$CLAUDE_CONFIG_DIR"; for arg; do echo "$arg"; done; read line; echo "$line"; exit 7',
) {
  const home = new Home({ "bin/claude": `#!/bin/sh\n${script}\n` });
  Deno.chmodSync(home.path("bin/claude"), 0o755);
  home.vars = { PATH: home.path("bin"), CLAUDE_CONFIG_DIR: home.path("work") };
  home.profile({ targets: ["cc", "work"], mcps: { a: stdio() }, memory: { share: ["cc", "work"] } }, {
    accounts: { work: { agent: "claude", home: "~/work" } },
  });
  return home;
}

async function run(home, args, options) {
  const child = home.command(["run", ...args], { stdin: "piped", ...options }).spawn();
  await ReadableStream.from([new TextEncoder().encode("typed\n")]).pipeTo(child.stdin).catch(() => {});
  const { code, stdout, stderr } = await child.output();
  return { code, lines: decode(stdout).split("\n").slice(0, -1), err: decode(stderr) };
}

Deno.test("run syncs, then starts the agent on its account with the shared memory", { ignore }, async () => {
  using home = withAgent();
  home.write("app/.git/worktrees/w/commondir", "../..\n");
  home.write("tree/.git", `gitdir: ${home.path("app/.git/worktrees/w")}\n`);
  home.write("tree/src/x", "");
  const memory = home.path(".claude/projects", home.path("app").replace(/\W|_/g, "-"), "memory");
  const { code, lines } = await run(home, ["work", "--", "-p", "a b", "--json"], { cwd: home.path("tree/src") });
  assertEquals([code, lines], [7, [
    `home=${home.path("work")}`,
    "--settings",
    JSON.stringify({ autoMemoryDirectory: memory }),
    "-p",
    "a b",
    "--json",
    "typed",
  ]]);
  assert(home.json("work/.claude.json").mcpServers.a);

  const second = await run(home, ["cc", "--", "--settings", "{}"]);
  assertEquals([second.lines, second.err], [["home=", "--settings", "{}", "typed"], ""]);
});

Deno.test("a conflict does not stop the agent, and only a trusted project is synced", { ignore }, async () => {
  using home = withAgent("exit 0");
  home.write(".claude.json", { mcpServers: { a: { command: "other" } } });
  home.write("app/.mcp.json", { mcpServers: { tool: { command: "x" } } });
  const first = await run(home, ["cc"], { cwd: home.path("app") });
  assertEquals(first.code, 0);
  assertStringIncludes(first.err, "skipped 1 conflict");
  assert(home.exists("work/.claude.json") && !home.exists("app/.codex"));
  await home.ok("trust", "app", "--yes");
  await run(home, ["cc"], { cwd: home.path("app") });
  assert(home.exists("app/.codex/config.toml"));
});

Deno.test("run picks the only profile that lists the target, and names what is missing", { ignore }, async () => {
  using home = withAgent("exit 0");
  home.editJson(MANIFEST, ({ setup }) => setup.profiles.other = { targets: ["cx"] });
  assertEquals((await run(home, ["cc"])).code, 0);
  assertStringIncludes((await home.agb("run", "cx")).err, '"codex" is not on PATH');
  assertStringIncludes((await home.agb("run", "claud")).err, "cc, cx");
});

Deno.test(
  "a runtime that is missing is not fetched unasked, and the agent starts all the same",
  { ignore },
  async () => {
    using home = withAgent("exit 0");
    home.profile({ targets: ["cc"], mcps: { a: { transport: "stdio", command: "npx" } } });
    const { code, err } = await run(home, ["cc"]);
    assertEquals(code, 0);
    assertStringIncludes(err, "Node");
  },
);

Deno.test("a signal reaches the agent, whose exit code comes back", { ignore }, async () => {
  using home = withAgent(`trap 'exit 42' TERM; : > started; while :; do /bin/sleep 0.05; done`);
  const child = home.command(["run", "cc"]).spawn();
  await until(() => home.exists("started"), "the agent");
  child.kill("SIGTERM");
  assertEquals((await child.output()).code, 42);
});
