import { assertEquals, assertMatch, assertStringIncludes } from "@std/assert";
import { Home, SHARED, stdio } from "../support/home.ts";
import { PLUGINS, pluginText } from "./support.ts";

const FILE = `${PLUGINS}/acme.js`;

Deno.test("plugin list shows every adapter's source and state, with no manifest", async () => {
  using home = new Home({
    ".cursor/mcp.json": {},
    ".gemini/config/mcp_config.json": {},
    [FILE]: pluginText("acme"),
    [`${PLUGINS}/draft.ts`]: "export default {",
    [`${PLUGINS}/types.d.ts`]: "",
    [`${PLUGINS}/notes.md`]: "",
  });
  const { plugins } = await home.run("plugin", "list");
  const idsWith = (test) => plugins.filter(test).map(({ id }) => id);
  assertEquals(idsWith(({ installed }) => installed), ["antigravity", "cursor"]);
  assertEquals(idsWith(({ source }) => source === "user"), ["acme", "draft"]);
  assertEquals(idsWith(({ error }) => error), ["draft"]);
  assertEquals(plugins[0], { id: "claude", source: "built-in", target: "cc", name: "Claude Code", installed: false });

  const { out, err } = await home.writesNothing(0, "plugin", "list");
  assertMatch(out, /^cursor +cursor +Cursor +installed +shipped$/m);
  assertMatch(out, /^- +draft +draft\.ts +broken /m);
  assertMatch(err, /draft\.ts:1:\d+: this plugin is broken/);
});

Deno.test("plugin new writes a plugin that passes the check, is well typed, and syncs as it stands", async () => {
  using home = new Home({ [`${SHARED}/AGENTS.md`]: "Be brief.\n" });
  assertStringIncludes((await home.ok("plugin", "new", "acme")).out, "agb plugin check ~");
  assertStringIncludes((await home.ok("plugin", "check", FILE)).out, 'passes. Its target is "acme"');

  const typed = await home.command([], { args: ["check", "--no-config", FILE] }).output();
  assertEquals(typed.code, 0, new TextDecoder().decode(typed.stderr));

  home.skill(`${SHARED}/skills/review`);
  home.profile({ targets: ["acme"], shared: "shared", mcps: { docs: { ...stdio(), envVars: ["KEY"] } } });
  await home.sync();
  assertEquals(home.json(".acme/mcp.json").mcpServers.docs, { type: "stdio", command: "node", env: { KEY: "${KEY}" } });
  assertEquals([home.read(".acme/AGENTS.md"), home.exists(".acme/skills/review/SKILL.md")], ["Be brief.\n", true]);
});

Deno.test("plugin new writes nothing in a dry run", async () => {
  using home = new Home();
  assertStringIncludes((await home.writesNothing(0, "plugin", "new", "acme", "--dry-run")).out, "Would write");
  home.vars.AGB_DRY_RUN = "1";
  const { out } = await home.writesNothing(0, "plugin", "new", "acme", "--json");
  assertEquals(JSON.parse(out), { version: 1, id: "acme", file: home.path(FILE), applied: false });
});

const REFUSED = {
  "acme": "acme.js: there is a plugin",
  "typed": "typed.ts: there is a plugin",
  "hidden": "other.js: there is a plugin",
  "cc": "built in",
  "codex": "built in",
  "zed": "ships",
  "library": "agb resolve",
  "../up": "an id must be",
  "Acme": "an id must be",
};

for (const [id, reason] of Object.entries(REFUSED)) {
  Deno.test(`plugin new refuses the id ${id}`, async () => {
    using home = new Home({ [FILE]: "", [`${PLUGINS}/typed.ts`]: "", [`${PLUGINS}/other.js`]: pluginText("hidden") });
    assertStringIncludes((await home.writesNothing(2, "plugin", "new", id)).err, reason);
  });
}

Deno.test("plugin check shows the first faults, and with --json all of them", async () => {
  using home = new Home({ "lossy.js": pluginText("lossy", 'encode: () => ({ entry: { command: "x" } })') });
  const { out } = await home.writesNothing(2, "plugin", "check", "lossy.js");
  assertMatch(out, /lossy\.js has \d+ faults:\n {2}a stdio server: it reads back as [^]*more, which --json lists/);
  const { code, passed, faults } = await home.run("plugin", "check", "lossy.js");
  assertEquals([code, passed, faults.length], [2, false, Number(/has (\d+)/.exec(out)[1])]);
});

Deno.test("plugin check refuses what is no plugin file", async () => {
  using home = new Home({ "notes.md": "", "folder.js/x": "" });
  const reasons = { "gone.js": "no such file", "notes.md": "a .js or .ts file", "folder.js": "not a file" };
  for (const [path, reason] of Object.entries(reasons)) {
    assertStringIncludes((await home.writesNothing(2, "plugin", "check", path)).text, reason);
  }
});
