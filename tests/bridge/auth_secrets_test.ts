import { assert, assertEquals, assertStringIncludes } from "@std/assert";
import { dirname } from "@std/path";
import { Home, MANIFEST } from "../support/home.ts";
import { agbWith, CANARY, encrypt, homeWith, keyed, setSecret, statusOf, STORE } from "./auth_support.ts";

const ignore = Deno.build.os === "windows";
const SET = ["mcp", "secret", "set", "github", "key"];
const github = () => homeWith({ github: keyed("https://github.example.com/mcp") });
const values = (home) => home.json(STORE).secrets.map(({ value }) => value);

Deno.test("a piped secret is stored privately, listed by name and deleted", { ignore }, async () => {
  using home = github();
  const child = home.command([...SET, "--stdin"], { stdin: "piped" }).spawn();
  await new Blob([`${CANARY}\n`]).stream().pipeTo(child.stdin);
  assertEquals(new TextDecoder().decode((await child.output()).stdout), 'Stored "key" for "github".\n');
  assertEquals(values(home), [CANARY]);
  assertEquals([STORE, dirname(STORE)].map((path) => home.lstat(path).mode & 0o777), [0o600, 0o700]);
  assertEquals(home.read(`${dirname(STORE)}/.gitignore`), "*\n");

  assertEquals((await home.ok("mcp", "secret", "list", "github")).text, "github  key  https://github.example.com\n");
  assertEquals((await statusOf(home, "github")).authorized, true);
  await home.ok("mcp", "secret", "delete", "github", "key");
  assertEquals(values(home), []);
  assertEquals((await statusOf(home, "github")).authorized, false);
  await home.writesNothing(2, "mcp", "secret", "delete", "github", "key");
});

Deno.test("one trailing newline is dropped, and a terminal gets a hidden prompt", async () => {
  using home = homeWith({ github: { command: "gh", env: { KEY: { secret: "key" } }, auth: { mode: "secret" } } });
  for (const [input, value] of [["a", "a"], [" a \r\n", " a "], ["a\nb\n\n", "a\nb\n"]]) {
    await setSecret(home, "github", "key", input);
    assertEquals(values(home), [value]);
  }
  assertEquals((await agbWith(home, SET, { answers: ["typed"] })).asked, ["Value of key:"]);
  assertEquals(values(home), ["typed"]);
});

Deno.test("a bad value, a value among the arguments and an unknown server are refused unquoted", async () => {
  using home = github();
  const before = home.snapshot();
  const attempts = [
    ...["\n", `${CANARY}\nX: y`, `${CANARY}\0`, CANARY.repeat(9000), new Uint8Array([0xff])].map((
      input,
    ) => [SET, input]),
    [[...SET, CANARY], "x"],
    [["mcp", "secret", "set", "gitlab", "key"], CANARY],
    [["mcp", "secret", "list", "gitlab"], ""],
  ];
  for (const [args, input] of attempts) {
    const { code, text } = await agbWith(home, args, { input });
    assert(code === 2 && !text.includes(CANARY) && !text.includes("fault in agb"), text);
  }
  assertEquals(home.snapshot(), before);
});

Deno.test("reading and dry runs write nothing", async () => {
  using home = github();
  await home.writesNothing(0, "mcp", "secret", "list");
  await home.writesNothing(0, "mcp", "auth", "github", "--status");
  await setSecret(home, "github", "key", "old");
  const before = home.snapshot({ stamps: true });
  await setSecret(home, "github", "key", "new", "--dry-run");
  home.vars.AGB_DRY_RUN = "1";
  assertEquals(JSON.parse((await setSecret(home, "github", "key", "new", "--json")).text).applied, false);
  await home.ok("mcp", "secret", "delete", "github", "key");
  assertEquals(home.snapshot({ stamps: true }), before);
});

Deno.test("a secret counts only for the origin or command that it was stored for", async () => {
  const program = { command: "npx", args: ["a"], env: { KEY: { secret: "key" } }, auth: { mode: "secret" } };
  const remote = keyed("https://${HOST:-a.example.com}/mcp");
  const edits = [
    [remote, { url: "https://a.example.com/v2" }, true],
    [remote, { url: "https://b.example.com/mcp" }, false],
    [remote, { url: "http://a.example.com/mcp" }, false],
    [program, { timeoutSeconds: 5 }, true],
    [program, { command: "uvx" }, false],
    [program, { args: ["b"] }, false],
    [program, { cwd: "elsewhere" }, false],
    [program, { env: { ...program.env, API_HOST: "b.example.com" } }, false],
  ];
  for (const [server, edit, isKept] of edits) {
    using home = homeWith({ s: server });
    await setSecret(home, "s", "key", CANARY);
    home.editJson(MANIFEST, ({ mcpServers }) => Object.assign(mcpServers.s, edit));
    assertEquals((await statusOf(home, "s")).authorized, isKept, JSON.stringify(edit));
    assertEquals((await home.run("mcp", "secret", "list")).secrets[0].in_use, isKept);
  }
});

Deno.test("two profiles keep separate secrets for servers of one name", async () => {
  using home = new Home();
  const mcps = (url) => ({ s: { transport: "http", url, headers: { "X-Key": { secret: "key" } } } });
  const work = { targets: ["cc"], mcps: mcps("https://b.example.com") };
  home.profile({ mcps: mcps("https://a.example.com") }, { setup: { profiles: { work } } });
  await setSecret(home, "s", "key", "a", "--profile", "main");
  await setSecret(home, "s", "key", "b", "--profile", "work");
  await home.ok("mcp", "secret", "delete", "s", "key", "--profile", "main");
  assertEquals(values(home), ["b"]);
});

Deno.test("secrets that are stored at the same time all arrive", async () => {
  using home = github();
  const names = ["__proto__", "b", "c", "d", "e", "f"];
  await Promise.all(names.map((name) => setSecret(home, "github", name, name)));
  assertEquals(values(home).sort(), names);
});

Deno.test("a newer or damaged store is refused and left as it is", async () => {
  const stores = [[{ version: 2 }, "Upgrade agb"], [`{"${CANARY}`, "damaged"], [
    { version: 1, encrypted: {} },
    "damaged",
  ]];
  for (const [content, word] of stores) {
    using home = github();
    home.write(STORE, content);
    const before = home.snapshot();
    const { code, text } = await agbWith(home, SET, { input: "x" });
    assert(code === 2 && text.includes(word) && !text.includes(CANARY), text);
    assertEquals(home.snapshot(), before);
  }
});

Deno.test("an encrypted store stays encrypted, and opens only with its passphrase", async () => {
  using home = github();
  await setSecret(home, "github", "key", CANARY);
  await encrypt(home, "right");
  const DELETE = ["mcp", "secret", "delete", "github", "key"];
  assertStringIncludes((await home.writesNothing(2, ...DELETE)).err, "Set AGB_PASSPHRASE");
  home.vars.AGB_PASSPHRASE = "wrong";
  assertStringIncludes((await home.writesNothing(2, ...DELETE)).err, "the passphrase is wrong");

  home.vars = {};
  const { code, asked } = await agbWith(home, SET, { input: `${CANARY}2`, answers: ["right"] });
  assertEquals([code, asked.length, Object.keys(home.json(STORE))], [0, 1, ["version", "encrypted"]]);
  home.vars.AGB_PASSPHRASE = "right";
  assertEquals((await statusOf(home, "github")).authorized, true);
});

Deno.test("run asks for the passphrase only when a server needs an encrypted store", { ignore }, async () => {
  using home = new Home({ "bin/claude": '#!/bin/sh\necho "$AGB_PASSPHRASE" > given\n' });
  Deno.chmodSync(home.path("bin/claude"), 0o755);
  home.vars.PATH = home.path("bin");
  const declare = (env) => home.profile({ targets: ["cc"], mcps: { s: { transport: "stdio", command: "s", env } } });
  async function run(answer = "right") {
    home.write("given", "not started");
    const { code, asked } = await agbWith(home, ["run", "cc"], { answers: [answer] });
    return [code, asked.length, home.read("given").trim()];
  }
  declare({ KEY: { secret: "key" } });
  await setSecret(home, "s", "key", CANARY);
  assertEquals(await run(), [0, 0, ""]);
  await encrypt(home, "right");
  assertEquals(await run(), [0, 1, "right"]);
  assertEquals(await run("wrong"), [2, 1, "not started"]);
  assertEquals(await run(""), [0, 1, ""]);
  home.vars.AGB_PASSPHRASE = "right";
  assertEquals(await run(), [0, 0, "right"]);
  delete home.vars.AGB_PASSPHRASE;
  declare({});
  assertEquals(await run(), [0, 0, ""]);
});
