import { assert, assertEquals, assertMatch, assertStringIncludes } from "@std/assert";
import { Home, stdio } from "../support/home.ts";
import { PLUGINS, pluginText } from "./support.ts";

const FILE = `${PLUGINS}/acme.js`;
const SECRET = "sk-9fQ2xLm47TzRb1Vw";
const mcps = { docs: { ...stdio("docs.js"), env: { KEY: SECRET } } };
const changed = (changes) => pluginText("acme", changes);
const withServers = (more) => changed(`locate: (at) => ({ servers: { ...base.locate(at).servers, ${more} } })`);

const BROKEN = {
  "has a syntax error": ["// Acme\nexport default { id: };\n", /acme\.js:2:22: this plugin is broken: .*\w\n/],
  "throws as it loads": ['\nthrow new Error("no luck");\n', /acme\.js:2:7: .*no luck/],
  "imports what is not there": ['import "./gone.js";\n', /gone\.js/],
  "has no default export": ["export const id = 1;\n", /no default export/],
  "exports a function": ["export default () => {};\n", /must be an object/],
  "has no apiVersion": [changed("apiVersion: undefined"), /apiVersion must be 1/],
  "has a later apiVersion": ["export default { apiVersion: 2 };\n", /apiVersion 2, but this agb has 1, so update agb/],
  "has a bad id": [changed('id: "Acme Agent"'), /id must be lower-case/],
  "has a target of its own": [changed('target: "cc"'), /its id is its target/],
  "throws in locate": [changed("locate() { throw 7; }"), /locate threw: 7/],
  "locates nothing": [changed("locate() {}"), /locate: it must give an object/],
  "gives a relative path": [changed('locate: () => ({ instructions: "AGENTS.md" })'), /must be absolute/],
  "is async": [changed('async encode() { throw new Error("late"); }'), /encode threw: .*must not be async/],
  "throws a credential": [
    changed("encode(server) { throw new Error(JSON.stringify(server.env)); }"),
    /acme\.js:\d+:\d+: .*encode threw: .*KEY/,
  ],
  "throws part of a credential": [changed("decode: ({ env }) => JSON.parse(env.KEY + env.KEY)"), /decode threw/],
  "encodes nonsense": [changed('encode: () => "entry"'), /encode: it must give an entry or a reason/],
  "writes a key that it does not own": [changed('ownedKeys: ["command"]'), /"type", which is not in ownedKeys/],
  "drops part of a server": [
    changed("encode: (server, context) => base.encode({ ...server, env: {} }, context)"),
    /reads back as another server/,
  ],
  "decodes nonsense": [changed("decode: (entry) => ({ server: entry })"), /decode: it gives a malformed server/],
  "throws in nameKey": [withServers("nameKey: (name) => name.nothing()"), /nameKey threw/],
  "gives no nameKey": [withServers("nameKey() {}"), /nameKey: it must give a string/],
};

for (const [fault, [source, reason]] of Object.entries(BROKEN)) {
  Deno.test(`a plugin that ${fault} blocks only its own rows`, async () => {
    using home = new Home({ [FILE]: source });
    home.profile({ targets: ["cc", "acme"], mcps }, {
      setup: { profiles: { other: { targets: ["cx", "zed"], mcps } } },
    });

    const { status, changes, out } = await home.run("plan", "--profile", "main");
    assertEquals(status, { "cc docs": "add", "acme docs": "conflict" });
    const row = changes.find(({ target }) => target === "acme");
    assertMatch(row.reason, reason);
    assertStringIncludes(row.reason, `agb plugin check ${home.path(FILE)}`);
    assert(!out.includes(SECRET.slice(0, 8)), out);

    await home.writesNothing(2, "sync", "--profile", "main");
    await home.ok("sync", "--profile", "other");
    assertEquals((await home.agb("sync", "--profile", "main", "--skip-conflicts")).code, 2);
    assertEquals([Object.keys(home.servers("cc")), home.exists(".acme")], [["docs"], false]);
    assertEquals((await home.agb("plugin", "check", FILE)).code, 2);
  });
}

for (const [when, source] of Object.entries({ "loads": "{", "decodes": changed("decode() { throw 7; }") })) {
  Deno.test(`nothing is pruned while a plugin no longer ${when}, and all is well once it is mended`, async () => {
    using home = new Home({ [FILE]: changed("") });
    home.profile({ targets: ["acme"], mcps });
    await home.sync();
    home.write(FILE, source);
    await home.writesNothing(2, "sync", "--prune", "--skip-conflicts");
    home.write(FILE, changed(""));
    assertEquals((await home.sync()).status, { "acme docs": "unchanged" });
  });
}

Deno.test("a refusal that quotes a credential is shown without it", async () => {
  using home = new Home({ [FILE]: changed("encode: ({ env }) => ({ unsupported: `it dislikes ${env.KEY}` })") });
  home.profile({ targets: ["acme"], mcps });
  const { changes: [{ status, reason }] } = await home.run("plan");
  assertEquals([status, reason], ["unsupported", "it dislikes …"]);
});

Deno.test("a plugin that alters its arguments alters nothing for other agents", async () => {
  using home = new Home({
    [FILE]: changed('encode(server) { server.args.length = 0; return { unsupported: "no" }; }'),
  });
  home.profile({ targets: ["acme", "cc"], mcps });
  await home.sync();
  assertEquals(home.servers("cc").docs.args, ["docs.js"]);
});

Deno.test("a file that does not load is named when no plugin has the wanted id", async () => {
  using home = new Home({ [`${PLUGINS}/draft.js`]: "export default {" });
  home.profile({ targets: ["acme"], mcps });
  assertMatch((await home.run("plan")).changes[0].reason, /draft\.js.*nothing that loads has the id "acme"/);
});

Deno.test("a plugin cannot take the name of a built-in target", async () => {
  using home = new Home({ [FILE]: changed(""), [`${PLUGINS}/mine.js`]: pluginText("cc") });
  assertMatch((await home.ok("plugin", "list")).err, /mine\.js.*"cc" stands for Claude Code/);
  assertEquals((await home.agb("plugin", "check", `${PLUGINS}/mine.js`)).code, 2);
});

Deno.test("a plugins folder that cannot be read blocks only targets that need a plugin", async () => {
  using home = new Home({ [PLUGINS]: "not a folder" });
  home.profile({ targets: ["cc", "zed"], mcps });
  assertEquals((await home.run("plan")).status, { "cc docs": "add", "zed docs": "conflict" });
});
