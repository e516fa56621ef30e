import { assert, assertEquals, assertStringIncludes } from "@std/assert";
import { HAS_MODES, Home, MANIFEST, skillText } from "../support/home.ts";

const COPY = ".gemini/config/skills/s";

function withSkill(profile = {}) {
  const home = new Home();
  home.skill("src/s");
  home.profile({ skills: { s: { path: "~/src/s" } }, ...profile });
  return home;
}

Deno.test("each skill gets a link, Antigravity a copy, and a shared folder one row", async () => {
  using home = withSkill();
  const { status, warnings } = await home.sync();
  assertEquals(status, { "cc s": "add", "cx s": "add", "oc s": "shared", "ag s": "add", "pi s": "add" });
  for (const dir of [".claude", ".agents", ".pi/agent"]) {
    assertEquals(Deno.readLinkSync(home.path(dir, "skills/s")), home.path("src/s"));
  }
  assert(home.lstat(COPY).isDirectory && !home.exists(".config/opencode/skills"));
  assert(warnings.some((warning) => warning.includes("oc also reads")));
});

Deno.test("a copy follows its source: edits, deletions, links and the executable bit", async () => {
  using home = withSkill({ targets: ["ag"] });
  for (const file of ["src/s/old.md", "src/s/scripts/go.sh", "src/s/.git/HEAD", "elsewhere.md"]) home.write(file, "x");
  home.link("src/s/linked.md", "../../elsewhere.md");
  home.link("src/s/loop", ".");
  await home.sync();
  assert(home.lstat(`${COPY}/linked.md`).isFile && !home.exists(`${COPY}/.git`) && !home.exists(`${COPY}/loop`));
  Deno.chmodSync(home.path("src/s/scripts/go.sh"), 0o755);
  await home.sync();
  if (HAS_MODES) assertEquals(home.lstat(`${COPY}/scripts/go.sh`).mode & 0o777, 0o755);
  home.remove("src/s/old.md");
  const before = home.agentFiles();
  assertEquals((await home.sync()).status, { "ag s": "update" });
  assert(!home.exists(`${COPY}/old.md`));
  await home.ok("undo");
  assertEquals(home.agentFiles(), before);
});

Deno.test("an edit to a copy is a conflict, and can be taken into the source", async () => {
  using home = withSkill();
  home.write("src/s/.git/HEAD", "x");
  await home.sync();
  home.skill(COPY, "Better.");
  await home.writesNothing(2, "sync");
  await home.ok("resolve", "s", "--keep", "ag");
  assertEquals(home.read(".claude/skills/s/SKILL.md"), skillText("s", "Better."));
  assert(home.exists("src/s/.git/HEAD"));
  await home.writesNothing(0, "sync");
});

Deno.test("a source that is its own destination is never linked, owned or removed", async () => {
  using home = new Home();
  home.skill(".agents/skills/s");
  home.link(".claude/skills", "../.agents/skills");
  for (const enabled of [true, false]) {
    home.profile({ targets: ["cc", "cx"], skills: { s: { path: "~/.agents/skills/s", enabled } } });
    await home.writesNothing(0, "sync", "--prune");
  }
});

Deno.test("disabling for one target removes only its link, and never a folder of the user's", async () => {
  using home = withSkill();
  home.skill(".pi/agent/skills/s");
  assertEquals((await home.sync()).status["pi s"], "equivalent");
  const off = { skills: { s: { enabled: false } } };
  home.profile({ skills: { s: { path: "~/src/s" } }, overrides: { cc: off, pi: off } });
  const { warnings } = await home.sync();
  assert(!home.exists(".claude/skills/s"));
  for (const folder of ["src/s", ".agents/skills/s", ".pi/agent/skills/s"]) assert(home.exists(`${folder}/SKILL.md`));
  assert(warnings.some((warning) => warning.includes("still finds it")));
});

Deno.test("on for OpenCode and off for Codex is a conflict that explains itself", async () => {
  using home = withSkill({ overrides: { cx: { skills: { s: { enabled: false } } } } });
  for (const filter of [[], ["--target", "cx"]]) {
    assertStringIncludes((await home.writesNothing(2, "sync", ...filter)).out, "on for oc and off for cx");
  }
});

Deno.test("two different skills of one name are a conflict before any write", async () => {
  using home = withSkill({ overrides: { cx: { skills: { s: { path: "~/other/s" } } } } });
  home.skill("other/s", "Other.");
  assertStringIncludes((await home.writesNothing(2, "sync")).out, "define it differently");
});

Deno.test("links are recognised and repointed after the manifest's folder moves", async () => {
  using home = new Home();
  home.skill(".config/agentbridge/skills/s");
  home.profile({ targets: ["cc"], skills: { s: { path: "skills/s" } } });
  await home.sync();
  Deno.renameSync(home.path(".config/agentbridge"), home.path("moved"));
  assertEquals((await home.sync("--config", "moved/config.json")).status, { "cc s": "update" });
  assertEquals(Deno.readLinkSync(home.path(".claude/skills/s")), home.path("moved/skills/s"));
});

Deno.test("changing between links and copies is an update, and an equal folder is linked again", async () => {
  using home = withSkill({ targets: ["cc"] });
  for (const links of ["auto", "copy", "auto"]) {
    home.editJson(MANIFEST, ({ setup }) => setup.profiles.main.links = links);
    await home.sync();
    assertEquals(home.lstat(".claude/skills/s").isSymlink, links === "auto");
  }
  home.remove(".claude/skills/s");
  home.skill(".claude/skills/s");
  assertEquals((await home.sync()).status, { "cc s": "update" });
});

Deno.test("a skill that agents would skip is installed with a warning, and its source is not rewritten", async () => {
  using home = withSkill();
  const text = "---\nname: s\ndescription: use when: testing\n---\n";
  home.write("real.md", text);
  home.remove("src/s/SKILL.md");
  home.link("src/s/SKILL.md", "../../real.md");
  const warnings = (await home.sync()).warnings.join("\n");
  assertStringIncludes(warnings, 'unquoted ": "');
  assertStringIncludes(warnings, "is a link");
  assertEquals(home.read("src/s/SKILL.md"), text);
});
