import { assert, assertEquals, assertStringIncludes } from "@std/assert";
import { claude } from "../../adapters/claude.ts";
import { PLUGINS, pluginText } from "../plugins/support.ts";
import { Home } from "../support/home.ts";

const { projectName } = claude.locate({ userHome: "/", env: {}, os: "linux" }).memory;

/** The data of a kit in `a`, without the program. */
function withKit(agent) {
  const accounts = { one: { agent: "claude", home: "homes/one" }, two: { agent, home: "homes/two" } };
  const manifest = { accounts, setup: { version: 1, profiles: { kit: { targets: ["one", "two"] } } } };
  return new Home({ "a/data/kit.json": { version: 1 }, "a/data/config.json": manifest });
}

const index = (home, kit, account, project) =>
  `${kit}/data/homes/${account}/projects/${projectName(home.path(project))}/memory/MEMORY.md`;

/** A plugin for an agent that keeps memory as Claude does. */
function withMemory(name) {
  const servers = 'servers: { files: [`${home}/config.json`], format: "json", at: ["s"] }';
  const memory = `projectsDir: \`\${home}/projects\`, folder: "memory", index: "MEMORY.md", indexLines: 200`;
  const layout = `{ ${servers}, memory: { ${memory}, projectsAt: ["projects"], projectName: ${name} } }`;
  return pluginText("mine", `locate: ({ userHome, home = userHome, project }) => project ? {} : (${layout})`);
}
const THROWS = '() => { throw new Error("oops"); }';

Deno.test(
  "the memory of a project with a long path follows the kit",
  { ignore: Deno.build.os === "windows" },
  async () => {
    using home = withKit("claude");
    const project = ["d".repeat(120), "e".repeat(120), "app"].join("/");
    home.write(`a/${project}/README.md`, "");
    home.write(index(home, "a", "one", `a/${project}`), "- kept\n");
    await home.ok("sync", "--config", "a/data/config.json");
    Deno.renameSync(home.path("a"), home.path("b"));
    await home.ok("sync", "--config", "b/data/config.json");
    assertEquals(home.read(index(home, "b", "one", `b/${project}`)), "- kept\n");
  },
);

Deno.test("when a plugin cannot name a project, the rest is synced and the kit's memory follows later", async () => {
  using home = withKit("mine");
  home.write("a/data/plugins/mine.js", withMemory(THROWS));
  home.write(index(home, "a", "one", "a"), "- kept\n");
  await home.ok("sync", "--config", "a/data/config.json");
  Deno.renameSync(home.path("a"), home.path("b"));
  home.vars.AGB_CONFIG = home.path("b/data/config.json");
  home.editJson(
    "b/data/config.json",
    ({ setup }) => setup.profiles.kit.mcps = { s: { transport: "stdio", command: "x" } },
  );
  const { changes } = await home.run("sync", "--skip-conflicts");
  const memory = changes.filter(({ kind }) => kind === "memory");
  assertEquals(memory.map(({ target, status }) => [target, status]), [["two", "conflict"]]);
  assertStringIncludes(memory[0].reason, "projectName threw");
  assert(home.json("b/data/homes/one/.claude.json").mcpServers.s);

  home.write("b/data/plugins/mine.js", withMemory('(path) => path.replace(/\\W/g, "-")'));
  await home.sync();
  assertEquals(home.read(index(home, "b", "one", "b")), "- kept\n");
});

Deno.test("a plugin that cannot name a project still shares memory, with a warning", async () => {
  using home = new Home({
    [`${PLUGINS}/mine.js`]: withMemory(THROWS),
    "one/config.json": { projects: { "/app": {} } },
    "two/projects/app/memory/fact.md": "A fact.\n",
  });
  const accounts = { one: { agent: "mine", home: "~/one" }, two: { agent: "mine", home: "~/two" } };
  home.profile({ targets: ["one", "two"], memory: { share: ["one", "two"] } }, { accounts });
  assertStringIncludes((await home.sync()).warnings.join(), "projectName threw");
  assertEquals(home.read("one/projects/app/memory/fact.md"), "A fact.\n");
});
