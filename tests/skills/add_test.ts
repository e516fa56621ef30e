import { assert, assertEquals, assertMatch, assertStringIncludes } from "@std/assert";
import { MANIFEST, skillText } from "../support/home.ts";
import { COPIES, leavesAlone, LOCK, pinsOf, redirect, refused, skillHome, SKILLS, Upstream } from "./support.ts";

Deno.test("an added skill is pinned and reaches every agent, and undo takes all of it back", async () => {
  using upstream = new Upstream();
  using home = skillHome();
  const before = home.snapshot();
  assertMatch(await leavesAlone(home, 0, "add", upstream.url, "--all", "--dry-run"), /review: 2 files/);
  const { status, skills } = await home.run("skill", "add", upstream.url, "--skill", "review");
  assertEquals(status, { "cc review": "add", "ag review": "add" });
  // As sha256sum gives it for the list of files.
  const hash = "sha256:06138d16bbf54ce2d92c3a9b80f284dbadec5aa3d845c5b18d1d2e83e8968a75";
  const pin = { source: upstream.url, commit: upstream.first, path: "skills/review", hash };
  assertEquals(home.read(LOCK), `${JSON.stringify({ version: 1, skills: { review: pin } }, null, 2)}\n`);
  assertEquals(skills[0].after, pin);
  for (const folder of [".claude/skills", COPIES]) {
    assertEquals(home.read(`${folder}/review/notes/style.md`), "Be kind.\n");
  }
  assertEquals((await home.sync()).status, { "cc review": "unchanged", "ag review": "unchanged" });
  await leavesAlone(home, 0, "add", upstream.url, "--skill", "review");
  await home.ok("undo");
  assertEquals(home.snapshot({ skip: /sync-(backups|state)/ }), before);
});

Deno.test("with several skills the user has to choose, by flag or by answering", async () => {
  using upstream = new Upstream();
  upstream.commit({
    ".claude/skills/review/SKILL.md": skillText("review", "A mirror."),
    "skills/review/example/SKILL.md": skillText("inner"),
    "node_modules/x/SKILL.md": skillText("dependency"),
  });
  using home = skillHome();
  assertMatch(await refused(home, "add", upstream.url), /2 skills:\s+lint .*\s+review .*\s+Choose with --skill/);
  assertMatch(await refused(home, "add", upstream.url, "--skill", "nope"), /no skill called "nope"[^]*review/);
  home.confirm = (question) => question.includes("About review");
  await home.ok("skill", "add", upstream.url);
  assertEquals(Object.keys(pinsOf(home)), ["review"]);
  await home.ok("skill", "add", upstream.url, "--all");
  assertEquals(Object.keys(pinsOf(home)), ["lint", "review"]);
  upstream.commit({ "other/lint/SKILL.md": skillText("lint") });
  assertMatch(await refused(home, "add", upstream.url, "--all"), /one name[^]*other\/lint[^]*--path/);
});

Deno.test("every usual form of a source finds the same folder and ref", async () => {
  using upstream = new Upstream();
  upstream.git("checkout", "--quiet", "-b", "next/v2");
  const commit = upstream.commit({ "skills/lint/SKILL.md": skillText("lint", "Newer.") });
  upstream.git("tag", "--annotate", "--message=Two", "v2");
  upstream.commit();
  upstream.git("branch", "next/v1", commit);
  upstream.git("checkout", "--quiet", "main");
  using home = skillHome();
  const [hub, lab, scp] = ["https://github.com/o/r.git", "https://git.example/g/s/r.git", "git@git.example:o/r.git"];
  redirect(home, upstream, hub, lab, scp);
  const short = commit.slice(0, 8);
  for (
    const [source, ref, ...args] of [
      [hub, "v2", "o/r/skills/lint#v2"],
      [hub, "next/v1", "o/r", "--ref", "next/v1", "--path", "./skills/lint/"],
      [hub, "next/v1", "https://github.com/o/r/tree/next/v1/skills/lint"],
      [hub, commit, `https://github.com/o/r/blob/${commit}/skills/lint/SKILL.md?plain=1#L3`],
      [lab, "v2", "https://git.example/g/s/r/-/tree/v2/skills/lint?ref_type=tags"],
      [scp, short, `${scp}#${short}`, "--skill", "lint"],
      [upstream.url, "v2", upstream.dir, "--ref", "v2", "--skill", "lint"],
    ]
  ) {
    const { skills, out } = await home.run("skill", "add", ...args, "--dry-run");
    const { hash: _, ...pin } = skills?.[0].after ?? { out };
    assertEquals(pin, { source, ref, commit, path: "skills/lint" }, args[0]);
  }
  assertMatch(await refused(home, "add", "o/r#nope"), /no branch, tag or commit "nope"/);
  assertMatch(await refused(home, "add", "o/r/docs"), /no SKILL.md in or below docs/);
});

Deno.test("a repository that is one skill is named by its front matter, whatever its object format", async () => {
  using upstream = new Upstream({ "SKILL.md": skillText("solo") }, "--object-format=sha256");
  using home = skillHome();
  await home.ok("skill", "add", upstream.url);
  assertEquals(pinsOf(home).solo.commit, upstream.first);
  assertEquals([...Deno.readDirSync(home.path(SKILLS, "solo"))].map(({ name }) => name), ["SKILL.md"]);
});

Deno.test("a folder is copied, and pinned by a path that can move with the home", async () => {
  using home = skillHome({ "mine/My Notes/SKILL.md": "No front matter.\n", "mine/My Notes/.agb-modes.json": "x" });
  home.link("elsewhere", "tmp");
  home.vars.TMPDIR = home.path("elsewhere");
  assertMatch((await home.ok("skill", "add", "mine/My Notes")).err, /has no front matter/);
  assertEquals(pinsOf(home)["My-Notes"].source, "~/mine/My Notes");
  assert(home.lstat(`${SKILLS}/My-Notes`).isDirectory && !home.exists(`${SKILLS}/My-Notes/.agb-modes.json`));
  home.skill(".config/agentbridge/own/near");
  await home.ok("skill", "add", "~/.config/agentbridge/own");
  assertEquals(pinsOf(home).near.source, "../own");
  home.skill(".config/agentbridge/own/near", "Changed.");
  await home.ok("skill", "update");
  assertStringIncludes(home.read(`${COPIES}/near/SKILL.md`), "Changed.");
});

Deno.test("a different skill of the same name gives way only to --force, and the profile's never does", async () => {
  using upstream = new Upstream();
  using home = skillHome({ [`${SKILLS}/lint/SKILL.md`]: skillText("lint", "Mine.") });
  await home.sync();
  assertMatch(await refused(home, "add", upstream.url, "--all"), /different skill called "lint"/);
  await home.ok("skill", "add", upstream.url, "--skill", "lint", "--force");
  assertEquals(home.read(`${COPIES}/lint/SKILL.md`), skillText("lint"));
  await home.ok("restore", "lint");
  assertStringIncludes(home.read(`${COPIES}/lint/SKILL.md`), "Mine.");

  home.skill("own/review");
  home.editJson(MANIFEST, ({ setup }) => setup.profiles.main.skills = { review: { path: "~/own/review" } });
  assertMatch(await refused(home, "add", upstream.url, "--skill", "review", "--force"), /already has this name/);
  home.skill("own/linked");
  home.link(`${SKILLS}/linked`, home.path("own/linked"));
  home.skill("other/linked", "Other.");
  assertMatch(await refused(home, "add", "other/linked", "--force"), /link to a folder of yours/);
  home.profile({});
  assertMatch(await refused(home, "add", upstream.url, "--all"), /has no shared folder/);
});

Deno.test("a file that Git LFS holds is named in a warning", async () => {
  const pointer = `version https://git-lfs.github.com/spec/v1\noid sha256:${"a".repeat(64)}\nsize 12345\n`;
  using upstream = new Upstream({ "s/SKILL.md": skillText("s"), "s/font.ttf": pointer });
  using home = skillHome();
  assertMatch((await home.ok("skill", "add", upstream.url)).err, /s\/font.ttf is only a pointer/);
});
