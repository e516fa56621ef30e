import { assertEquals, assertStringIncludes } from "@std/assert";
import { ALL, SHARED } from "../support/home.ts";
import { inClaude, sharedServers } from "../support/shared.ts";
import { ON_WINDOWS, WindowsHome } from "./support/windows_home.ts";

const npx = (...args) => ({ command: "npx", args: ["-y", ...args] });
const wrapped = (...args) => ({ command: "cmd", args: ["/c", "npx", "-y", ...args] });
const commandLine = ({ command, args = [] }) => [command, args].flat();

function sharing(mcpServers, files) {
  const home = new WindowsHome({ [`${SHARED}/mcp.json`]: { mcpServers }, ...files });
  home.profile({ shared: "shared" });
  return home;
}

Deno.test("npx is wrapped in cmd /c once, and for Claude only", ON_WINDOWS, async () => {
  using home = sharing({ bare: npx("p"), already: wrapped("p") });
  await home.sync();
  for (const target of ALL) {
    const expected = commandLine(target === "cc" ? wrapped("p") : npx("p"));
    assertEquals(Object.values(home.servers(target)).map(commandLine), [expected, expected], target);
  }
});

Deno.test("a wrapped server from Claude is shared without its wrapper, and edits follow", ON_WINDOWS, async () => {
  using home = sharing({}, { ".claude.json": { mcpServers: {} } });
  await home.sync();
  for (const args of [["p"], ["p", "C:\\My Files\\notes\\"]]) {
    inClaude(home, (servers) => servers.added = wrapped(...args));
    await home.sync();
    assertEquals(commandLine(sharedServers(home).added), commandLine(npx(...args)));
    assertEquals(commandLine(home.servers("cx").added), commandLine(npx(...args)));
    assertEquals(home.servers("cc").added, wrapped(...args));
  }
});

Deno.test("the bare and the wrapped form are the same server", ON_WINDOWS, async () => {
  using home = sharing({ a: npx("p") }, {
    ".claude.json": { mcpServers: { a: npx("p") } },
    ".pi/agent/mcp.json": { mcpServers: { a: wrapped("p") } },
  });
  await home.sync();
  assertEquals(commandLine(home.servers("cc").a), commandLine(wrapped("p")));
  assertEquals(home.servers("pi").a, wrapped("p"));
  assertEquals(sharedServers(home).a, npx("p"));
});

Deno.test("an argument that cmd would act on is not handed to it", ON_WINDOWS, async () => {
  using home = sharing({ a: npx("p", "x&y") });
  const { status } = await home.sync();
  assertEquals([status["cc a"], status["cx a"], home.servers("cc")], ["unsupported", "add", {}]);
});

Deno.test("a variable is found whatever the case of its name", ON_WINDOWS, async () => {
  using home = sharing({ a: { command: "node", env: { A: "${API_TOKEN}", B: "${NOT_SET}" } } });
  home.vars = { Api_Token: "x", codex_home: home.path("stray") };
  const warnings = (await home.run("plan")).warnings.join("\n");
  assertStringIncludes(warnings, "NOT_SET");
  assertStringIncludes(warnings, "CODEX_HOME is set");
  assertEquals(warnings.match(/.*API_TOKEN.*/), null);
  home.vars.agb_dry_run = "1";
  await home.writesNothing(0, "sync");
});
