import { assert, assertEquals } from "@std/assert";
import { stdio } from "../support/home.ts";
import { ON_WINDOWS, WindowsHome } from "./support/windows_home.ts";

function withAgent() {
  const home = new WindowsHome();
  home.installAgent();
  home.profile({ targets: ["cc", "work"], mcps: { a: stdio() } }, {
    accounts: { work: { agent: "claude", home: "~/my work" } },
  });
  return home;
}

Deno.test("run starts a .cmd agent with its arguments intact, and passes its exit code on", ON_WINDOWS, async () => {
  using home = withAgent();
  home.write("bin/claude.js", "");
  home.vars = { Path: `"${home.path("bin")}"`, PATHEXT: ".JS;.EXE;.CMD" };
  const args = ["--settings", JSON.stringify({ autoMemoryDirectory: home.path("a b") }), "x&y", "%Path%", ""];
  const { code, out, text } = await home.agb("run", "work", "--", ...args);
  assertEquals(code, 7, text);
  assertEquals(JSON.parse(out), { args, home: home.path("my work") });
  assert(home.json("my work/.claude.json").mcpServers.a);
});

Deno.test("an inherited home, in any letter case, does not lead the agent to another account", ON_WINDOWS, async () => {
  using home = withAgent();
  home.vars = { claude_config_dir: home.path("other") };
  assertEquals(JSON.parse((await home.agb("run", "work")).out).home, home.path("my work"));
  assertEquals(JSON.parse((await home.agb("run", "cc")).out).home, undefined);
});
