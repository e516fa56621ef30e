import { assert, assertEquals, assertMatch, assertStringIncludes } from "@std/assert";
import { HAS_MODES, SHARED, skillText } from "../support/home.ts";
import { COPIES, leavesAlone, LOCK, pinsOf, refused, skillHome, SKILLS, statusesOf, Upstream } from "./support.ts";

async function homeWith(upstream) {
  const home = skillHome();
  await home.ok("skill", "add", upstream.url, "--all");
  return home;
}

const newer = (name) => ({ [`skills/${name}/SKILL.md`]: skillText(name, "Newer.") });

Deno.test("an update shows what changed and reaches the agents, and undo takes it back", async () => {
  using upstream = new Upstream();
  using home = await homeWith(upstream);
  await leavesAlone(home, 0, "update");
  const before = home.snapshot({ skip: /sync-(backups|state)/ });
  upstream.remove("skills/review/notes");
  const commit = upstream.commit({ ...newer("review"), ...newer("lint"), "skills/review/new.md": "New.\n" });
  const shown = `${upstream.first.slice(0, 7)} -> ${
    commit.slice(0, 7)
  }\n  ~ SKILL.md\n  + new.md\n  - notes/style.md\n`;
  assertStringIncludes(await leavesAlone(home, 0, "update", "review", "--dry-run"), shown);
  assertStringIncludes((await home.ok("skill", "update", "review")).out, shown);
  assertEquals([pinsOf(home).review.commit, pinsOf(home).lint.commit], [commit, upstream.first]);
  assertEquals([home.read(`${COPIES}/review/new.md`), home.exists(`${SKILLS}/review/notes`)], ["New.\n", false]);
  assertMatch((await home.ok("skill", "list")).out, new RegExp(`review +pinned +${commit.slice(0, 7)} +file:`));
  await home.sync();
  await home.ok("undo");
  assertEquals(home.snapshot({ skip: /sync-(backups|state)/ }), before);
  assertMatch(await refused(home, "update", "nope"), /no pinned skill called "nope"\s+Pinned skills: lint, review/);
});

Deno.test(
  "a file that has become executable is so after an update",
  { ignore: Deno.build.os === "windows" },
  async () => {
    using upstream = new Upstream();
    using home = await homeWith(upstream);
    const files = ["review/notes/style.md", "lint/SKILL.md"];
    for (const file of files) Deno.chmodSync(upstream.path("skills", file), 0o755);
    upstream.commit(newer("lint"));
    await home.ok("skill", "update");
    for (const dir of [SKILLS, COPIES]) assert(files.every((file) => home.lstat(`${dir}/${file}`).mode & 0o100), dir);
    await home.sync("--check");
  },
);

for (const [where, dir] of [["through a link", ".claude/skills"], ["in a copy that is not synced yet", COPIES]]) {
  Deno.test(`an edit ${where} is replaced only by --force, and can then be restored`, async () => {
    using upstream = new Upstream();
    using home = await homeWith(upstream);
    home.skill(`${dir}/review`, "Mine.");
    assertEquals(await statusesOf(home), { lint: "pinned", review: "edited" });
    await leavesAlone(home, 0, "update");
    assertMatch((await home.ok("skill", "install")).err, /"review" has been edited, and stays/);
    upstream.commit({ ...newer("review"), ...newer("lint") });
    assertMatch(await refused(home, "add", upstream.url, "--all"), /"review" has been edited/);

    const { code, errors } = await home.run("skill", "update");
    assertEquals([code, pinsOf(home).review.commit], [2, upstream.first]);
    assertMatch(errors[0], /agb skill update review --force/);
    assertStringIncludes(home.read(`${dir}/review/SKILL.md`), "Mine.");
    assertStringIncludes(home.read(`${dir}/lint/SKILL.md`), "Newer.");

    await home.ok("skill", "update", "--force");
    assertStringIncludes(home.read(`${dir}/review/SKILL.md`), "Newer.");
    await home.ok("restore", "review");
    assertStringIncludes(home.read(`${SKILLS}/review/SKILL.md`), "Mine.");
    assertEquals((await statusesOf(home)).review, "edited");
    await home.ok("skill", "install", "--force");
    assertEquals((await statusesOf(home)).review, "pinned");
    await home.sync("--check");
  });
}

Deno.test("a skill deleted in an agent keeps its pin, and comes back only when asked for", async () => {
  using upstream = new Upstream();
  using home = await homeWith(upstream);
  for (const comeBack of [["skill", "install"], ["restore", "review"]]) {
    home.remove(".claude/skills/review");
    await home.sync();
    assertEquals(await statusesOf(home), { lint: "pinned", review: "missing" });
    assertMatch(await leavesAlone(home, 0, "update"), /"review" is missing/);
    await home.ok(...comeBack);
    assertEquals([(await statusesOf(home)).review, home.exists(".claude/skills/review")], ["pinned", true]);
  }
  for (const name of ["SKILL.md", "notes"]) home.remove(`.claude/skills/review/${name}`);
  await home.ok("skill", "install");
  assertEquals(home.read(".claude/skills/review/SKILL.md"), skillText("review"));
  await home.sync("--check");
});

Deno.test("remove sets a skill aside and unpins it; undo brings both back, and restore the files", async () => {
  using upstream = new Upstream();
  using home = await homeWith(upstream);
  const lock = home.read(LOCK);
  assertMatch(await refused(home, "remove", "review", "nope"), /no shared skill called "nope"/);
  await home.ok("skill", "remove", "review", "lint");
  assertEquals([pinsOf(home), home.exists(`${COPIES}/review`), home.exists(".claude/skills/lint")], [{}, false, false]);
  await home.ok("undo");
  assertEquals([home.read(LOCK), await statusesOf(home)], [lock, { lint: "pinned", review: "pinned" }]);

  home.skill(`${COPIES}/review`, "Mine.");
  await home.ok("skill", "remove", "review");
  await home.sync("--check");
  await home.ok("restore", "review");
  assertEquals(await statusesOf(home), { lint: "pinned", review: "local" });
  assertStringIncludes(home.read(".claude/skills/review/SKILL.md"), "Mine.");
});

Deno.test("an update from a folder takes a change of mode alone, and lists it", { ignore: !HAS_MODES }, async () => {
  using home = skillHome({ "mine/SKILL.md": skillText("mine"), "mine/run.sh": "echo hi\n" });
  const areExecutable = () => [SKILLS, COPIES].map((dir) => (home.lstat(`${dir}/mine/run.sh`).mode & 0o100) !== 0);
  await home.ok("skill", "add", "./mine");
  const lock = home.read(LOCK);
  Deno.chmodSync(home.path("mine/run.sh"), 0o755);
  assertStringIncludes((await home.ok("skill", "update")).out, "~ run.sh");
  assertEquals([areExecutable(), home.read(LOCK)], [[true, true], lock]);
  await leavesAlone(home, 0, "update");
  await home.ok("undo");
  assertEquals(areExecutable(), [false, false]);
});

Deno.test("a skill that went with the whole shared folder is set aside before its name is used again", async () => {
  using home = skillHome({ "mine/SKILL.md": skillText("mine", "First.") });
  home.profile({ targets: ["cc"], shared: "shared" });
  await home.ok("skill", "add", "./mine");
  home.remove(SHARED);
  home.skill("mine", "Second.");
  await home.ok("skill", "add", "./mine");
  await home.sync();
  await home.ok("restore", "mine");
  assertStringIncludes(home.read(`${SKILLS}/mine/SKILL.md`), "First.");
});

Deno.test("an update with nothing to do leaves a deleted skill to the next sync", async () => {
  using upstream = new Upstream();
  using home = await homeWith(upstream);
  home.remove(`${SKILLS}/lint`);
  await leavesAlone(home, 0, "update");
  await home.sync();
  assertEquals((await home.run("restore")).items.map(({ name }) => name), ["lint"]);
});
