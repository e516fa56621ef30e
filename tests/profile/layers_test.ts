// OpenCode merges an account's and a project's servers over the default account's.

import { assert, assertEquals, assertStringIncludes } from "@std/assert";
import { CONFIGS, Home, stdio } from "../support/home.ts";

const [DEFAULT] = CONFIGS.oc;
const WORK = "work/opencode.json";
const OFF = { enabled: false };
const ACCOUNTS = { accounts: { work: { agent: "opencode", home: "~/work" } } };
const KEYED = { transport: "http", url: "https://home.example", headers: { "X-Key": "${HOME_KEY}" } };
const ELSEWHERE = { url: "https://work.example", headers: { "X-Key": null } };

function declare(home, mcps, inWork = {}, targets = ["oc", "work"]) {
  home.profile({ targets, mcps, overrides: { work: { mcps: inWork } } }, ACCOUNTS);
}

const inWork = (home) => home.json(WORK).mcp ?? {};

Deno.test("an account gets neither the default account's key nor its switched-off server", async () => {
  using home = new Home();
  const mcps = { a: KEYED, b: stdio("b") };
  declare(home, mcps, { a: ELSEWHERE, b: OFF });
  const { warnings } = await home.sync();
  assertEquals(inWork(home), { a: OFF, b: OFF });
  assertStringIncludes(warnings.join("\n"), 'work: "a" is left out: it would also get headers.X-Key');
  const { status } = await home.run("plan");
  assertEquals([status["work a"], status["work b"], status["oc a"]], ["unsupported", "disabled", "unchanged"]);

  // Both ways out, each in one sync.
  declare(home, mcps, { a: OFF, a2: { transport: "http", url: ELSEWHERE.url } });
  await home.sync();
  const b = { type: "local", command: ["node", "b"] };
  assertEquals(inWork(home), { a: OFF, b, a2: { type: "remote", url: ELSEWHERE.url } });
  declare(home, mcps, { a: { ...ELSEWHERE, headers: { "X-Key": "${WORK_KEY}" } } });
  await home.sync("--prune");
  assertEquals(inWork(home), { a: { type: "remote", url: ELSEWHERE.url, headers: { "X-Key": "{env:WORK_KEY}" } }, b });
});

Deno.test("an installed entry is switched off when the default one gains a key, and comes back", async () => {
  using home = new Home();
  const plain = { transport: "http", url: KEYED.url };
  declare(home, { a: plain }, { a: ELSEWHERE });
  await home.sync();
  const before = home.agentFiles();

  declare(home, { a: KEYED }, { a: ELSEWHERE });
  assertStringIncludes(
    (await home.writesNothing(2, "sync", "--target", "oc")).text,
    "Sync work too.",
  );
  await home.sync();
  assertEquals(inWork(home), { a: OFF });
  await home.ok("undo");
  assertEquals(home.agentFiles(), before);
  await home.sync();

  declare(home, { a: plain }, { a: ELSEWHERE });
  await home.sync();
  assertEquals(inWork(home), { a: { type: "remote", url: ELSEWHERE.url } });
});

Deno.test("whatever would pass from the user's own entry counts, in every file of the default account", async () => {
  const local = (fields) => [{ type: "local", command: ["x"], ...fields }, stdio()];
  const remote = (fields) => [{ type: "remote", url: KEYED.url, ...fields }, { transport: "http", url: ELSEWHERE.url }];
  const cases = [
    [DEFAULT, ...local({ environment: { KEY: "canary" } }), "environment.KEY"],
    [".opencode/opencode.json", ...local({ cwd: "/canary" }), "cwd"],
    [".config/opencode/config.json", ...remote({ headers: { K: "{file:canary}" } }), "headers.K"],
    [DEFAULT, ...remote({ oauth: { clientSecret: "canary" } }), "oauth.clientSecret"],
    [DEFAULT, ...local({ environment: { KEY: "{env:KEY}" }, timeout: 5 })],
    [DEFAULT, remote({ headers: { K: "canary" } })[0], stdio()],
  ];
  for (const [file, entry, server, lent] of cases) {
    using home = new Home({ [file]: { mcp: { a: entry, own: entry } } });
    declare(home, { a: server }, {}, ["work"]);
    const { out } = await home.sync();
    assertEquals([Object.keys(inWork(home)), inWork(home).a.enabled], [["a"], lent && false], out);
    assert(!out.includes("canary") && (!lent || out.includes(`also get ${lent} from`)), out);
  }
});

Deno.test("a server that only the default account has is switched off until it goes", async () => {
  using home = new Home();
  const personal = (mcps) => ({ ...ACCOUNTS, setup: { profiles: { personal: { targets: ["oc"], mcps } } } });
  const syncBoth = async () => {
    for (const name of ["personal", "main"]) await home.sync("--profile", name, "--prune");
  };
  home.profile({ targets: ["work"] }, personal({ a: KEYED, b: stdio() }));
  await syncBoth();
  assertEquals(inWork(home), { a: OFF, b: OFF });

  home.editJson(WORK, ({ mcp }) => mcp.b.enabled = true);
  await syncBoth();
  home.profile({ targets: ["work"] }, personal({}));
  await syncBoth();
  assertEquals(inWork(home), { b: { enabled: true } });
});

Deno.test("the default account's key is not installed beneath an account's own entry", async () => {
  using home = new Home({ [WORK]: { mcp: { a: { type: "remote", url: ELSEWHERE.url } } } });
  declare(home, { a: KEYED }, {}, ["oc"]);
  assertStringIncludes((await home.writesNothing(2, "sync")).text, "another name");
});

Deno.test("an account in the default folder has nothing beneath it", async () => {
  using home = new Home();
  const accounts = { work: { agent: "opencode", home: "~/.config/opencode" } };
  home.profile({ targets: ["work"], mcps: { a: KEYED, b: { ...stdio(), ...OFF } } }, { accounts });
  await home.sync();
  assertEquals(Object.keys(home.servers("oc")), ["a"]);
});

Deno.test("a project's address does not get the user's key", async () => {
  const mcpServers = { a: { type: "http", url: ELSEWHERE.url }, same: { type: "http", url: KEYED.url } };
  using home = new Home({ "app/.mcp.json": { mcpServers } });
  home.profile({ targets: ["oc"], mcps: { a: KEYED, same: KEYED } });
  await home.sync();
  await home.ok("trust", "app", "--yes");
  const { status } = await home.sync("--project", "app");
  assertEquals([status["oc a"], Object.keys(home.json("app/opencode.json").mcp)], ["unsupported", ["same"]]);
});
