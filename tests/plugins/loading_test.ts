import { assert, assertEquals, assertStringIncludes } from "@std/assert";
import { join } from "@std/path";
import { SHIPPED } from "../../plugins/mod.ts";
import { Home, ROOT, stdio } from "../support/home.ts";
import { PLUGINS, pluginText, tellTale } from "./support.ts";

const mcps = { docs: stdio("docs.js") };
const IDS = Object.keys(SHIPPED);

Deno.test("every shipped plugin syncs, and a copy of its one file does the same", async () => {
  const sync = async (home) => {
    home.skill("review");
    home.profile({ targets: IDS, mcps, skills: { review: { path: "~/review" } }, links: "copy" });
    const { status } = await home.sync();
    assertEquals(IDS.map((id) => status[`${id} docs`]), IDS.map(() => "add"));
    return home.agentFiles();
  };
  const sourceOf = (id) => Deno.readTextFileSync(join(ROOT, "plugins", `${id}.js`));
  using shipped = new Home();
  using copied = new Home(Object.fromEntries(IDS.map((id) => [`${PLUGINS}/${id}.js`, sourceOf(id)])));
  assertEquals(await sync(copied), await sync(shipped));
  assertEquals((await copied.run("plugin", "list")).plugins.filter(({ source }) => source === "shipped"), []);
});

Deno.test("a TypeScript plugin's id is a target and an agent, whatever its file is called", async () => {
  using home = new Home({
    [`${PLUGINS}/Some Agent.ts`]: `enum Version { One = 1 }\n${pluginText("acme", "apiVersion: Version.One")}`,
  });
  home.profile({ targets: ["acme", "work"], mcps }, { accounts: { work: { agent: "acme", home: "~/work" } } });
  await home.sync();
  const expected = { mcpServers: { docs: { type: "stdio", command: "node", args: ["docs.js"] } } };
  assertEquals([home.json(".acme/mcp.json"), home.json("work/mcp.json")], [expected, expected]);
});

Deno.test("only a file of the same name replaces a shipped plugin", async () => {
  using home = new Home({ [`${PLUGINS}/zed.js`]: pluginText("zed"), [`${PLUGINS}/mine.js`]: pluginText("vscode") });
  home.profile({ targets: ["zed", "vscode"], mcps });
  await home.sync();
  assertEquals([home.exists(".zed/mcp.json"), home.exists(".vscode")], [true, false]);
  assertStringIncludes((await home.ok("plugin", "list")).err, "only vscode.js can replace");
});

Deno.test("a copy of a shipped plugin with another id leaves the shipped one in place", async () => {
  using home = new Home({ [`${PLUGINS}/cursor.js`]: pluginText("acme") });
  home.profile({ targets: ["cursor", "acme"], mcps });
  assertEquals((await home.sync()).status, { "cursor docs": "add", "acme docs": "add" });
});

Deno.test("a plugin runs only when the manifest names it", async () => {
  using home = new Home();
  for (const id of ["acme", "other"]) home.write(`${PLUGINS}/${id}.js`, tellTale(home, id));
  const ran = async (targets) => {
    home.profile({ targets, mcps });
    await home.ok("sync");
    return ["acme", "other"].filter((id) => home.exists(`ran-${id}`));
  };
  assertEquals(await ran(["cc", "cx"]), []);
  assertEquals(await ran(["cc", "gemini"]), []);
  assertEquals(await ran(["cc", "acme"]), ["acme"]);
});

Deno.test("no plugin is loaded from the current folder or a project", async () => {
  using home = new Home({ "repo/.mcp.json": { mcpServers: {} } });
  for (const folder of ["plugins", "repo/plugins", "repo/.agents/plugins", `repo/${PLUGINS}`]) {
    home.write(`${folder}/acme.js`, tellTale(home, "acme"));
  }
  home.profile({ targets: ["acme"], mcps });
  assertStringIncludes((await home.writesNothing(2, "sync")).err, "which is not a target");
  await home.ok("plugin", "list");
  await home.ok("sync", "--project", "repo");
  assert(!home.exists("ran-acme"));
});

Deno.test("what agb wrote through a plugin can be pruned after its target has left the profile", async () => {
  using home = new Home({ [`${PLUGINS}/acme.js`]: pluginText("acme") });
  home.profile({ targets: ["cc", "acme"], mcps });
  await home.sync();
  home.profile({ targets: ["cc"], mcps });
  await home.sync("--prune");
  assertEquals(home.json(".acme/mcp.json"), { mcpServers: {} });
});

Deno.test("what a plugin logs does not spoil JSON on standard output", async () => {
  using home = new Home({ [`${PLUGINS}/acme.js`]: `console.log("hello");\n${pluginText("acme")}` });
  home.profile({ targets: ["acme"], mcps });
  const { stdout, stderr } = await home.command(["sync", "--json"]).output();
  assertEquals(JSON.parse(new TextDecoder().decode(stdout)).applied, true);
  assertStringIncludes(new TextDecoder().decode(stderr), "hello");
});
