import { assert, assertEquals, assertStringIncludes } from "@std/assert";
import { HAS_MODES, Home, SHARED, skillText } from "../support/home.ts";
import { INSTRUCTION_FILES, sharingHome, SKILL_DIRS } from "../support/shared.ts";

const SOURCE = `${SHARED}/AGENTS.md`;
const everywhere = (home, file) =>
  new Set(Object.values(SKILL_DIRS).map((dir) => home.exists(`${dir}/${file}`) && home.read(`${dir}/${file}`)));
const instructions = (home) => new Set([SOURCE, ...Object.values(INSTRUCTION_FILES)].map((path) => home.read(path)));

for (const links of ["auto", "copy"]) {
  Deno.test(`a skill made or edited in an agent becomes everyone's (links: ${links})`, async () => {
    using home = await sharingHome({ links });
    home.skill(".claude/skills/made");
    home.skill(".codex/skills/codex");
    home.skill(".codex/skills/.system");
    home.write(".claude/skills/notes/todo.txt", "no skill");
    home.write(".gemini/config/skills/x/ref/more.md", "more");
    await home.sync();
    assertEquals(everywhere(home, "made/SKILL.md"), new Set([skillText("made")]));
    assertEquals(everywhere(home, "codex/SKILL.md"), new Set([skillText("codex")]));
    assertEquals(everywhere(home, "x/ref/more.md"), new Set(["more"]));
    assertEquals(home.lstat(".claude/skills/made").isSymlink, links === "auto");
    assert(!home.exists(`${SHARED}/skills/.system`) && !home.exists(`${SHARED}/skills/notes`));
  });

  Deno.test(`a deleted or emptied skill is set aside everywhere, and restored whole (links: ${links})`, async () => {
    const deletions = [
      (home) => home.remove(".pi/agent/skills/x"),
      (home) => home.remove(`${SHARED}/skills/x`),
      (home) => ["SKILL.md", "go.sh"].forEach((file) => home.remove(`.pi/agent/skills/x/${file}`)),
    ];
    for (const remove of deletions) {
      using home = await sharingHome({ links });
      home.write(`${SHARED}/skills/x/go.sh`, "go");
      Deno.chmodSync(home.path(SHARED, "skills/x/go.sh"), 0o755);
      await home.sync();
      const before = home.snapshot({ skip: /sync-/ });
      remove(home);
      await home.sync();
      assertEquals(everywhere(home, "x"), new Set([false]));
      await home.ok("restore", "x");
      assertEquals(home.snapshot({ skip: /sync-/ }), before);
      await home.writesNothing(0, "sync");
    }
  });

  Deno.test(`a wiped skills folder is filled again (links: ${links})`, async () => {
    const wipes = [
      (home) => home.remove(".claude"),
      (home) => ["x", "y"].forEach((name) => home.remove(`.claude/skills/${name}`)),
      (home) => ["x", "y", "z"].forEach((name) => home.remove(`.claude/skills/${name}/SKILL.md`)),
    ];
    for (const wipe of wipes) {
      using home = await sharingHome({ links });
      const before = home.snapshot({ skip: /sync-/ });
      wipe(home);
      await home.sync();
      assertEquals(home.snapshot({ skip: /sync-/ }), before);
    }
  });
}

Deno.test("restore finds a skill that was emptied through a link since the last sync", async () => {
  using home = await sharingHome();
  home.remove(".claude/skills/x/SKILL.md");
  await home.ok("restore", "x");
  assertEquals(everywhere(home, "x/SKILL.md"), new Set([skillText("x")]));
});

Deno.test("an edit beats a deletion, and two different edits are a conflict", async () => {
  using home = await sharingHome({ links: "copy" });
  home.remove(".claude/skills/x");
  home.skill(".pi/agent/skills/x", "Edited.");
  await home.sync();
  assertEquals(everywhere(home, "x/SKILL.md"), new Set([skillText("x", "Edited.")]));
  home.skill(".pi/agent/skills/x", "Pi.");
  home.skill(".claude/skills/x", "Claude.");
  await home.writesNothing(2, "sync");
  await home.ok("resolve", "x", "--keep", "pi");
  assertEquals(everywhere(home, "x/SKILL.md"), new Set([skillText("x", "Pi.")]));
  const kept = (await home.run("restore")).items.find(({ from }) => from === "cc");
  await home.ok("restore", kept.id);
  assertEquals(everywhere(home, "x/SKILL.md"), new Set([skillText("x", "Claude.")]));
});

Deno.test("a skill linked from the user's own folder keeps following that folder", async () => {
  using home = await sharingHome();
  home.skill("dev/mine");
  home.link(".claude/skills/mine", "../../dev/mine");
  await home.sync();
  home.skill("dev/mine", "Newer.");
  await home.sync();
  assertEquals(everywhere(home, "mine/SKILL.md"), new Set([skillText("mine", "Newer.")]));
  home.remove(".claude/skills/mine");
  await home.sync();
  assert(home.exists("dev/mine/SKILL.md") && !home.exists(".agents/skills/mine"));
});

Deno.test("an agent whose skills folder is the shared one is left alone", async () => {
  using home = new Home();
  home.skill(`${SHARED}/skills/x`);
  home.link(".claude/skills", home.path(SHARED, "skills"));
  home.profile({ shared: "shared", targets: ["cc", "pi"] });
  assertEquals((await home.sync()).status, { "cc x": "equivalent", "pi x": "add" });
});

Deno.test("undo takes back a pulled skill", async () => {
  using home = await sharingHome();
  home.skill(".claude/skills/made");
  const before = home.snapshot({ skip: /sync-/ });
  await home.sync();
  await home.ok("undo");
  assertEquals(home.snapshot({ skip: /sync-/ }), before);
});

Deno.test("an edit to any instructions file reaches all, and each keeps its line ends", async () => {
  using home = await sharingHome();
  home.write(INSTRUCTION_FILES.pi, "\uFEFFBe kind.\r\n");
  await home.writesNothing(0, "sync");
  home.write(INSTRUCTION_FILES.cc, "Be brief.\n");
  await home.sync();
  assertEquals(instructions(home), new Set(["Be brief.\n", "\uFEFFBe brief.\r\n"]));
});

Deno.test("of several edits the newest wins, and every loser is kept in conflicts/", async () => {
  using home = await sharingHome();
  for (
    const [path, text, time] of [[SOURCE, "library\n", 2e9], [INSTRUCTION_FILES.cx, "newest\n", 2.1e9], [
      INSTRUCTION_FILES.pi,
      "pi\n",
      1e9,
    ]]
  ) {
    home.write(path, text);
    Deno.utimeSync(home.path(path), time, time);
  }
  await home.sync();
  assertEquals(instructions(home), new Set(["newest\n"]));
  const kept = Object.entries(home.snapshot()).filter(([path]) => path.includes("/conflicts/")).map((
    [, [text, mode]],
  ) => [text, HAS_MODES ? mode & 0o777 : 0o600]);
  assertEquals(kept.sort(), [["*\n", 0o600], ["library\n", 0o600], ["pi\n", 0o600]]);
});

Deno.test("deleted or emptied instructions are put back, the shared file's too", async () => {
  for (const path of [INSTRUCTION_FILES.cc, SOURCE]) {
    using home = await sharingHome();
    for (const spoil of [() => home.remove(path), () => home.write(path, "")]) {
      spoil();
      await home.sync();
      assertEquals(instructions(home), new Set(["Be kind.\n"]));
    }
  }
});

Deno.test("linked instructions stay links, and different text at first contact is a conflict that import joins", async () => {
  using home = new Home({ [SOURCE]: "Ours.\n", "team.md": "Team.\n" });
  home.link(INSTRUCTION_FILES.cc, home.path(SOURCE));
  home.link(INSTRUCTION_FILES.cx, "../team.md");
  home.profile({ shared: "shared", targets: ["cc", "cx"] });
  assertStringIncludes((await home.writesNothing(2, "sync")).out, "agb resolve AGENTS.md --keep cx");
  await home.ok("import", "AGENTS.md");
  assertEquals((await home.sync()).status, { "cc AGENTS.md": "equivalent", "cx AGENTS.md": "update" });
  assertEquals(home.read("team.md"), "Ours.\n\nTeam.\n");
  assert(home.lstat(INSTRUCTION_FILES.cc).isSymlink && home.lstat(INSTRUCTION_FILES.cx).isSymlink);
});

Deno.test("instructions that an agent will mask or cut come with a warning", async () => {
  using home = new Home({ [SOURCE]: "Be kind.\n".repeat(4000), ".codex/AGENTS.override.md": "Other.\n" });
  home.profile({ shared: "shared" });
  const warnings = (await home.sync()).warnings.join("\n");
  assertStringIncludes(warnings, "AGENTS.override.md in place of");
  assertStringIncludes(warnings, "in ag, only the first");
});
