import { assert, assertEquals } from "@std/assert";
import { join } from "@std/path";
import { Home, ROOT, stdio } from "./support/home.ts";

const ON_LINUX = { ignore: Deno.build.os !== "linux" };

/** Starts agb on a pipe that dd has left non-blocking. Its reader stops for a while after the first byte. */
function withSlowReader(home, ...args) {
  const script = `{ dd oflag=nonblock count=0 status=none; "$@"; } | { head -c 1; sleep 0.3; head -c 5000000; }`;
  const agb = [Deno.execPath(), "run", "-A", "--config", join(ROOT, "deno.json"), join(ROOT, "main.ts")];
  return new Deno.Command("/bin/sh", {
    args: ["-c", script, "sh", ...agb, ...args],
    cwd: home.dir,
    clearEnv: true,
    env: { ...home.childEnv(), PATH: "/usr/bin:/bin" },
    stdin: "piped",
    stdout: "piped",
  }).spawn();
}

Deno.test("a long report waits for a slow reader of a non-blocking pipe", ON_LINUX, async () => {
  using home = new Home();
  const names = Array.from({ length: 2000 }, (_, index) => `server-${index}`);
  home.profile({ targets: ["cc"], mcps: Object.fromEntries(names.map((name) => [name, stdio()])) });
  await using child = withSlowReader(home, "plan", "--json");
  await child.stdin.close();
  assertEquals((await child.stdout.json()).changes.length, names.length);
});

Deno.test("a long reply of the bridge reaches a slow reader of a non-blocking pipe once", ON_LINUX, async () => {
  const body = Array.from({ length: 40_000 }, (_, index) => `line ${index}\n`).join("");
  using home = new Home({ ".config/agentbridge/skills/big/SKILL.md": `# Big\n\n${body}` });
  home.profile({});
  const params = { name: "activate_agent_skill", arguments: { name: "big" } };
  const request = JSON.stringify({ jsonrpc: "2.0", id: 1, method: "tools/call", params });
  await using child = withSlowReader(home, "serve");
  await new Blob([request, "\n"]).stream().pipeTo(child.stdin);
  const { result } = await child.stdout.json();
  assert(result.content[0].text.includes(JSON.stringify(body).slice(1, -1)), "the skill's text is not whole");
});

Deno.test("text from a project cannot move the cursor, or turn round what trust shows", async () => {
  using home = new Home({ "app/.mcp.json": { mcpServers: { a: { command: "x", args: ["\x9b2J \u202ex \u2067x"] } } } });
  const { text } = await home.agb("trust", "app");
  assert(text.includes("\uFFFD2J \uFFFDx \uFFFDx"), text);
});
