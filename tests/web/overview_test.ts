import { assert, assertEquals } from "@std/assert";
import { MANIFEST, SHARED } from "../support/home.ts";
import { entry, inClaude, sharingHome } from "../support/shared.ts";
import { cellOf, SECRET, serve } from "./support.ts";

Deno.test("no reading call sends a secret or writes, wherever the secret is", async () => {
  using home = await sharingHome();
  const secretive = { command: "node", args: [SECRET, `--token=${SECRET}`], env: { ANY: SECRET } };
  const remote = { type: "http", url: `https://a.example/?k=${SECRET}`, headers: { "X-Any": SECRET } };
  for (const path of [`${SHARED}/mcp.json`, "shop/.mcp.json"]) {
    home.write(path, { mcpServers: { a: secretive, b: remote } });
  }
  home.write(`${SHARED}/AGENTS.md`, `Use ${SECRET}.\n`);
  home.write(`${SHARED}/skills/x/SKILL.md`, `---\nname: x\ndescription: Log in with ${SECRET}\n---\n`);
  inClaude(home, (servers) => Object.assign(servers, { held: secretive, b: secretive }));
  home.write(".pi/agent/mcp.json", `{ "broken": ${SECRET} }`);
  Deno.utimeSync(home.path(".pi/agent/mcp.json"), 1, 1);
  const before = home.snapshot({ stamps: true });
  await using page = await serve(home);
  const overview = await page.call("overview");
  assertEquals(overview.rows.find(({ name }) => name === "a").summary, "node ••• --token=•••");
  assertEquals([cellOf(overview, "held", "cc").canResolve, cellOf(overview, "a", "pi").canResolve], [true, undefined]);
  const items = overview.rows.map(({ kind, name }) => `${kind}/${name}`);
  assert((await page.call("previews", { items })).length > 5);
  for (const name of ["about", "history", "setAside", "doctor", "instructions", "projects"]) await page.call(name);
  for (const name of ["overview", "reviewProject"]) await page.call(name, { project: "shop" });
  assertEquals(home.snapshot({ stamps: true }), before);
});

Deno.test("AGB_DRY_RUN stops every write", async () => {
  using home = await sharingHome();
  await home.ok("mcp", "remove", "c");
  home.edit(
    ".codex/config.toml",
    (text) => `${text.replace('["a"]', '["mine"]')}\n[mcp_servers.own]\ncommand = "node"\n`,
  );
  home.write("shop/.mcp.json", { mcpServers: { db: entry("db") } });
  home.vars.AGB_DRY_RUN = "1";
  const before = home.snapshot({ stamps: true });
  await using page = await serve(home);
  const writes = {
    init: {},
    sync: { skipConflicts: true },
    switchItem: { kind: "mcp", name: "b", target: "cx", on: false },
    resolve: { name: "a", keep: "cx" },
    import: { names: ["own"] },
    undo: { only: (await page.call("history"))[0].id },
    restore: { name: "c" },
    addPreset: { name: "git" },
    addServers: { name: "d", json: '{ "command": "node" }' },
    removeServer: { name: "b" },
    saveInstructions: { text: "New.", revision: "" },
    trust: { project: "shop", digest: (await page.call("reviewProject", { project: "shop" })).digest },
    revoke: { project: "shop" },
  };
  for (const [name, input] of Object.entries(writes)) assertEquals((await page.call(name, input)).applied, false, name);
  assertEquals(home.snapshot({ stamps: true }), before);
});

Deno.test("a waiting call returns when a file changes, and a broken manifest is a state of the overview", async () => {
  using home = await sharingHome();
  await using page = await serve(home);
  await page.call("overview");
  let seen = await page.call("changes");
  const manifest = home.read(MANIFEST);
  const changes = [["ready", `${SHARED}/skills/x/new.md`, "New."], ["broken", MANIFEST, "{"], [
    "ready",
    MANIFEST,
    manifest,
  ]];
  for (const [state, path, text] of changes) {
    const waiting = page.call("changes", { seen });
    home.write(path, text);
    assert(await waiting > seen);
    seen = await waiting;
    assertEquals((await page.call("overview")).state, state);
  }
});

Deno.test("memory files that differ between accounts can be compared and settled", async () => {
  const accounts = { work: { agent: "claude", home: "~/work" } };
  using home = await sharingHome({ targets: ["cc", "work"], memory: { share: ["cc", "work"] } }, { accounts });
  home.write(".claude/projects/-shop/memory/note.md", "One.\n");
  home.write("work/projects/-shop/memory/note.md", "Two.\n");
  await using page = await serve(home);
  const name = "memory/-shop/note.md";
  assert(cellOf(await page.call("overview"), "-shop/note.md", "work").canResolve);
  const [{ agent, library }] = await page.call("previews", { items: [name] });
  assertEquals([library, agent], [["One."], ["Two."]]);
  await page.call("resolve", { name, keep: "library" });
  assertEquals(home.read("work/projects/-shop/memory/note.md"), "One.\n");
});
