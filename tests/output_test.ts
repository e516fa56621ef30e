import { assert, assertEquals } from "@std/assert";
import { join } from "@std/path";
import { Home, ROOT, stdio } from "./support/home.ts";

const AGB = join(ROOT, "main.ts");
const ON_LINUX = { ignore: Deno.build.os !== "linux" };

/** Starts a script on a pipe that dd has left non-blocking. Its reader stops after the first byte, and then sips. */
function withSlowReader(home, ...args) {
  const reader = "head -c 1; sleep 0.3; dd bs=16 status=none | head -c 5000000";
  const script = `{ dd oflag=nonblock count=0 status=none; "$@"; } | { ${reader}; }`;
  const deno = [Deno.execPath(), "run", "-A", "--config", join(ROOT, "deno.json")];
  return new Deno.Command("/bin/sh", {
    args: ["-c", script, "sh", ...deno, ...args],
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
  await using child = withSlowReader(home, AGB, "plan", "--json");
  await child.stdin.close();
  assertEquals((await child.stdout.json()).changes.length, names.length);
});

Deno.test("a long reply of the bridge reaches a slow reader of a non-blocking pipe once", ON_LINUX, async () => {
  const body = Array.from({ length: 40_000 }, (_, index) => `line ${index}\n`).join("");
  using home = new Home({ ".config/agentbridge/skills/big/SKILL.md": `# Big\n\n${body}` });
  home.profile({});
  const params = { name: "activate_agent_skill", arguments: { name: "big" } };
  const request = JSON.stringify({ jsonrpc: "2.0", id: 1, method: "tools/call", params });
  await using child = withSlowReader(home, AGB, "serve");
  await new Blob([request, "\n"]).stream().pipeTo(child.stdin);
  const { result } = await child.stdout.json();
  assert(result.content[0].text.includes(JSON.stringify(body).slice(1, -1)), "the skill's text is not whole");
});

Deno.test("writes of mixed lengths reach a slow reader of a non-blocking pipe once", ON_LINUX, async () => {
  const line = (index, length) => `${String(index).padEnd(length, "x")}\n`;
  // The short write leaves a page of the pipe part full, and the next has a line that crosses the page's end.
  const texts = Array.from(
    { length: 150 },
    (_, index) => [line(index, 500), line(index, 3400) + line(index, 4700)],
  );
  using home = new Home({
    "write.js": `import { writeAll } from "${import.meta.resolve("../core/host/output.ts")}";
      for (const text of ${JSON.stringify(texts.flat())}) writeAll(Deno.stdout, new TextEncoder().encode(text));`,
  });
  await using child = withSlowReader(home, "write.js");
  await child.stdin.close();
  assert(await child.stdout.text() === texts.flat().join(""), "bytes are missing or repeated");
});

Deno.test("text from a project cannot move the cursor, or turn round what trust shows", async () => {
  using home = new Home({ "app/.mcp.json": { mcpServers: { a: { command: "x", args: ["\x9b2J \u202ex \u2067x"] } } } });
  const { text } = await home.agb("trust", "app");
  assert(text.includes("\uFFFD2J \uFFFDx \uFFFDx"), text);
});
