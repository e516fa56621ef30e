import { assert, assertEquals } from "@std/assert";
import { join } from "@std/path";
import { Home, ROOT, stdio } from "./support/home.ts";

Deno.test(
  "a long report waits for a slow reader of a non-blocking pipe",
  { ignore: Deno.build.os !== "linux" },
  async () => {
    using home = new Home();
    const names = Array.from({ length: 2000 }, (_, index) => `server-${index}`);
    home.profile({ targets: ["cc"], mcps: Object.fromEntries(names.map((name) => [name, stdio()])) });
    // dd leaves the pipe non-blocking. The reader stops for a while after the first line.
    const script =
      `{ dd oflag=nonblock count=0 status=none; "$@"; } | { read -r first; echo "$first"; sleep 0.3; cat; }`;
    const agb = [Deno.execPath(), "run", "-A", "--config", join(ROOT, "deno.json"), join(ROOT, "main.ts")];
    const { stdout } = await new Deno.Command("/bin/sh", {
      args: ["-c", script, "sh", ...agb, "plan", "--json"],
      cwd: home.dir,
      clearEnv: true,
      env: { ...home.childEnv(), PATH: "/usr/bin:/bin" },
    }).output();
    assertEquals(JSON.parse(new TextDecoder().decode(stdout)).changes.length, names.length);
  },
);

Deno.test("text from a project cannot move the cursor, or turn round what trust shows", async () => {
  using home = new Home({ "app/.mcp.json": { mcpServers: { a: { command: "x", args: ["\x9b2J \u202ex \u2067x"] } } } });
  const { text } = await home.agb("trust", "app");
  assert(text.includes("\uFFFD2J \uFFFDx \uFFFDx"), text);
});
