import { assert, assertEquals, assertStringIncludes } from "@std/assert";
import { Home, MANIFEST, stdio } from "../support/home.ts";
import { sharingHome } from "../support/shared.ts";
import { cellOf, serve } from "./support.ts";

const overrides = (home) => home.json(MANIFEST).setup.profiles.main.overrides;

Deno.test("a switch changes one agent, keeps the manifest's comments, and leaves no trace once it is back", async () => {
  using home = await sharingHome();
  home.edit(
    MANIFEST,
    (text) => `// Mine.\n${text.replace('"shared": "shared"', '"shared": "shared" /* both ways */')}`,
  );
  const original = home.read(MANIFEST);
  await using page = await serve(home);
  await page.call("switchItem", { kind: "mcp", name: "a", target: "cx", on: false });
  assertEquals(overrides(home), { cx: { mcps: { a: { enabled: false } } } });
  assertEquals([Object.keys(home.servers("cx")), Object.keys(home.servers("cc"))], [["b", "c"], ["a", "b", "c"]]);
  assertEquals(cellOf(await page.call("overview"), "a", "cx").on, false);
  await home.writesNothing(0, "sync");
  await page.call("switchItem", { kind: "mcp", name: "a", target: "cx", on: true });
  assertEquals(home.read(MANIFEST), original);
  assert(home.servers("cx").a);
});

Deno.test("one undo takes back both the manifest and the agent", async () => {
  using home = await sharingHome();
  const [manifest, agents] = [home.read(MANIFEST), home.agentFiles()];
  await using page = await serve(home);
  const { id } = await page.call("switchItem", { kind: "skill", name: "x", target: "cc", on: false });
  assert(!home.exists(".claude/skills/x"));
  assertEquals((await page.fails("undo", { only: "another" })).code, "not-newest");
  await page.call("undo", { only: id });
  assertEquals([home.read(MANIFEST), home.agentFiles()], [manifest, agents]);
});

Deno.test("a skill is hidden from an agent that would still find it in another's folder", async () => {
  using home = await sharingHome();
  await using page = await serve(home);
  for (const target of ["cx", "pi", "ag"]) {
    await page.call("switchItem", { kind: "skill", name: "x", target, on: false });
  }
  const skill = (x) => ({ skills: { x } });
  assertEquals(overrides(home), {
    cx: skill({ hidden: true }),
    pi: skill({ hidden: true }),
    ag: skill({ enabled: false }),
  });
  assert(home.exists(".agents/skills/x") && !home.exists(".gemini/config/skills/x"));
  assertStringIncludes(home.read(".codex/config.toml"), "enabled = false");
  await home.writesNothing(0, "sync");
  await page.call("switchItem", { kind: "skill", name: "x", target: "cx", on: true });
  assert(!home.read(".codex/config.toml").includes("enabled = false"));
  await home.writesNothing(0, "sync");
});

Deno.test("what is off for all can be switched on for one, even in a folder that two read", async () => {
  using home = new Home();
  home.skill("skills/x");
  home.profile({ mcps: { a: { ...stdio(), enabled: false } }, skills: { x: { path: "~/skills/x", enabled: false } } });
  await using page = await serve(home);
  await page.call("switchItem", { kind: "mcp", name: "a", target: "cx", on: true });
  await page.call("switchItem", { kind: "skill", name: "x", target: "cx", on: true });
  assertEquals(overrides(home), {
    cx: { mcps: { a: { enabled: true } }, skills: { x: { enabled: true } } },
    oc: { skills: { x: { hidden: true, enabled: true } } },
  });
  assert(home.servers("cx").a && !home.servers("cc").a && home.exists(".agents/skills/x"));
  assertEquals((await home.run("sync", "--check")).code, 0);
});

Deno.test("switching on keeps an override's other keys, its comments and the spelling of its target", async () => {
  const mcps = { a: { enabled: false, args: ["own"] }, b: { enabled: false } };
  using home = await sharingHome({ overrides: { CX: { mcps } } });
  home.edit(MANIFEST, (text) => text.replace('"b": {', '"b": {\n// Too slow here.\n'));
  await using page = await serve(home);
  for (const name of ["a", "b"]) await page.call("switchItem", { kind: "mcp", name, target: "cx", on: true });
  assertEquals(overrides(home), { CX: { mcps: { a: { args: ["own"] }, b: {} } } });
  assertStringIncludes(home.read(MANIFEST), "// Too slow here.");
  assertEquals(home.servers("cx").a.args, ["own"]);
  assertEquals(
    (await page.fails("switchItem", { kind: "mcp", name: "no", target: "cx", on: false })).code,
    "not-found",
  );
});
