import { assert, assertEquals, assertStringIncludes } from "@std/assert";
import { HAS_MODES, Home, MANIFEST, SHARED, skillText } from "../support/home.ts";
import { sharingHome } from "../support/shared.ts";

const X = `${SHARED}/skills/x`;
const ALIAS = { skills: { alias: { path: "shared/skills/x" } } };

const DELETIONS = {
  "deleted": (home) => home.remove(X),
  "emptied": (home) => ["SKILL.md", "bin"].forEach((name) => home.remove(`${X}/${name}`)),
  "removed by a command": (home) => home.ok("skill", "remove", "x"),
};

for (const [how, lose] of Object.entries(DELETIONS)) {
  Deno.test(`a shared skill that the profile names by its path is restored after it was ${how}`, async () => {
    using home = await sharingHome(ALIAS, {}, { [`${X}/bin/run`]: "#!/bin/sh\n" });
    if (HAS_MODES) {
      home.write(`${X}/bin/run`, "#!/bin/sh\ntrue\n");
      Deno.chmodSync(home.path(X, "bin/run"), 0o755);
      await home.sync();
    }
    const before = home.agentFiles();
    await lose(home);
    await home.writesNothing(2, "sync");
    await home.writesNothing(0, "restore", "x", "--dry-run");
    await home.ok("restore", "x");
    assertEquals(home.agentFiles(), before);
    assertEquals(home.read(".claude/skills/alias/SKILL.md"), skillText("x"));
    if (HAS_MODES) assertEquals(home.lstat(`${X}/bin/run`).mode & 0o777, 0o755);
    await home.writesNothing(0, "sync", "--check");
  });
}

Deno.test("lost skills are restored one by one, by either name, and what was left of them is set aside", async () => {
  using home = await sharingHome({ ...ALIAS, overrides: { cc: { skills: { other: { path: "shared/skills/y" } } } } });
  home.remove(`${X}/SKILL.md`);
  home.write(`${X}/notes.md`, "New.\n");
  home.remove(`${SHARED}/skills/y`);
  await home.ok("restore", "alias");
  await home.ok("restore", "skill/y");
  await home.writesNothing(0, "sync", "--check");
  const [{ path }] = (await home.run("restore")).items;
  assertEquals(Deno.readTextFileSync(`${path}/notes.md`), "New.\n");
});

Deno.test("a profile's own skill comes back from a set-aside version, but never over a repository", async () => {
  using home = new Home();
  home.skill("mine/s", "First.");
  home.skill(".claude/skills/s", "Second.");
  home.profile({ targets: ["cc"], skills: { s: { path: "~/mine/s" } } });
  await home.ok("resolve", "s", "--keep", "library");
  home.remove("mine/s/SKILL.md");
  home.write("mine/s/.git/HEAD", "");
  assertStringIncludes((await home.writesNothing(2, "restore", "s")).err, "git repository");
  home.remove("mine/s");
  await home.ok("restore", (await home.run("restore")).items[0].id);
  assertEquals(home.read(".claude/skills/s/SKILL.md"), skillText("s", "Second."));
  await home.ok("undo");
  assert(!home.exists("mine/s"));
});

Deno.test("a project's item is restored without a choice among the profiles", async () => {
  using home = new Home({ "app/README.md": "" });
  home.profile({});
  home.editJson(MANIFEST, ({ setup }) => setup.profiles.other = { targets: ["cx"] });
  await home.ok("mcp", "add", "context7", "--project", "app");
  await home.ok("mcp", "remove", "context7", "--project", "app");
  await home.ok("restore", "context7");
  assert(home.json("app/.mcp.json").mcpServers.context7);
  assertStringIncludes((await home.agb("restore", "other")).err, "--profile");
});

Deno.test("restoring a skill into a missing shared folder leaves nothing for the next sync", async () => {
  using home = new Home();
  for (const name of ["x", "y"]) home.skill(`${SHARED}/skills/${name}`);
  home.profile({ shared: "shared" });
  await home.sync();
  await home.ok("skill", "remove", "x");
  home.remove(SHARED);
  await home.ok("restore", "x");
  assertEquals(home.read(".claude/skills/x/SKILL.md"), skillText("x"));
  assert((await home.run("restore")).items.some(({ name }) => name === "y"), "what went with the folder is set aside");
  await home.writesNothing(0, "sync");
});
