// Two-way sync for a home on a drive that has no links or modes, ignores case and refuses some names.

import { assert, assertEquals, assertStringIncludes } from "@std/assert";
import { Home, MANIFEST, SHARED, skillText } from "../../support/home.ts";
import { leftovers } from "./rigs.ts";

const SKILL_DIRS = [
  `${SHARED}/skills`,
  ".claude/skills",
  ".agents/skills",
  ".gemini/config/skills",
  ".pi/agent/skills",
];
const MEMORIES = [".claude", ".claude-work"].map((account) => `${account}/projects/-work-app/memory`);

function declare(home, profile = {}) {
  home.write(`${SHARED}/mcp.json`, { mcpServers: { docs: { command: "node", args: ["docs.js"] } } });
  home.write(`${SHARED}/AGENTS.md`, "Be brief.\n");
  for (const name of ["review", "lint", "ship"]) home.skill(`${SHARED}/skills/${name}`);
  home.write(`${SHARED}/skills/review/notes/old.md`, "Old.\n");
  home.profile({ shared: "shared", ...profile }, { accounts: { cc2: { agent: "claude", home: "~/.claude-work" } } });
}

async function synced(home, profile) {
  declare(home, profile);
  await home.sync();
}

/** Each folder holds this text at `path`, or with `undefined` nothing. */
function assertEverywhere(home, folders, path, text) {
  const found = folders.map((dir) => home.exists(`${dir}/${path}`) ? home.read(`${dir}/${path}`) : undefined);
  assertEquals(found, folders.map(() => text));
}

/** A skill that lies on an ordinary drive, and that this one cannot hold. */
function unstorable(files, named) {
  return async (home) => {
    using elsewhere = new Home(files);
    const names = [...new Set(Object.keys(files).map((path) => path.split("/")[0]))];
    for (const name of names) elsewhere.skill(name);
    home.profile({ skills: Object.fromEntries(names.map((name) => [name, { path: elsewhere.path(name) }])) });
    for (const command of ["plan", "sync"]) assertStringIncludes((await home.writesNothing(2, command)).text, named);
  };
}

/** `home.sync()` also checks each time that a second sync writes nothing. */
export const FAT_SCENARIOS = {
  async "an edit to a copy here changes no mode of a source on another drive"(home) {
    using elsewhere = new Home({ "skills/s/run.sh": "1", "skills/s/notes.md": "1" });
    elsewhere.skill("skills/s");
    Deno.chmodSync(elsewhere.path("skills/s/run.sh"), 0o755);
    const modeOf = (file) => elsewhere.lstat(`skills/s/${file}`).mode;
    const [plain, script] = ["notes.md", "run.sh"].map(modeOf);
    home.profile({ targets: ["cc"], shared: elsewhere.dir });
    await home.sync();
    const written = ["run.sh", "notes.md", "new.md", "ref/new.md"];
    for (const file of written) home.write(`.claude/skills/s/${file}`, "2");
    assertEquals((await home.sync()).status["cc s"], "pull");
    assertEquals([...written, "SKILL.md"].map(modeOf), [script, plain, plain, plain, plain]);
  },

  async "skills become copies once a link has been tried"(home) {
    await synced(home);
    for (const dir of SKILL_DIRS) assert(home.lstat(`${dir}/review`).isDirectory);
    assertEverywhere(home, SKILL_DIRS, "review/SKILL.md", skillText("review"));
    assertEquals(leftovers(home), []);
    assertEquals((await home.run("history")).history.length, 1);
    assertEquals((await home.agb("sync", "--check")).code, 0);
  },

  async "an equal folder that was there is kept while the link is tried"(home) {
    home.skill(".claude/skills/lint");
    home.write(".claude/skills/lint/.git/HEAD", "main\n");
    await synced(home);
    assertEquals(home.read(".claude/skills/lint/.git/HEAD"), "main\n");
  },

  async "an edit of the same size in the same second flows back from a copy"(home) {
    await synced(home);
    home.skill(".pi/agent/skills/review", "Do IT.");
    assertEquals((await home.sync()).status["pi review"], "pull");
    assertEverywhere(home, SKILL_DIRS, "review/SKILL.md", skillText("review", "Do IT."));
  },

  async "files created and deleted in a copy flow back"(home) {
    await synced(home);
    home.write(".claude/skills/review/notes/new.md", "New.\n");
    home.remove(".claude/skills/review/notes/old.md");
    await home.sync();
    assertEverywhere(home, SKILL_DIRS, "review/notes/new.md", "New.\n");
    assertEverywhere(home, SKILL_DIRS, "review/notes/old.md", undefined);
  },

  async "a file whose name changes only in case flows back"(home) {
    await synced(home);
    home.remove(".claude/skills/review/notes/old.md");
    home.write(".claude/skills/review/notes/OLD.md", "Old.\n");
    await home.sync();
    for (const dir of SKILL_DIRS) {
      assertEquals([...Deno.readDirSync(home.path(dir, "review/notes"))].map(({ name }) => name), ["OLD.md"]);
    }
  },

  async "a skill created in an agent reaches the others"(home) {
    await synced(home);
    home.skill(".agents/skills/fresh");
    await home.sync();
    assertEverywhere(home, SKILL_DIRS, "fresh/SKILL.md", skillText("fresh"));
  },

  async "a deleted copy goes everywhere, and restore brings it back"(home) {
    await synced(home);
    home.remove(".claude/skills/review");
    await home.sync();
    assertEverywhere(home, SKILL_DIRS, "review", undefined);
    await home.ok("restore", "review");
    assertEverywhere(home, SKILL_DIRS, "review/notes/old.md", "Old.\n");
  },

  async "different edits in two copies are a conflict that resolve settles"(home) {
    await synced(home);
    home.skill(".claude/skills/lint", "Claude's.");
    home.skill(".pi/agent/skills/lint", "Pi's.");
    await home.writesNothing(2, "sync");
    await home.ok("resolve", "lint", "--keep", "pi");
    assertEverywhere(home, SKILL_DIRS, "lint/SKILL.md", skillText("lint", "Pi's."));
    assert(Object.values(home.snapshot()).some(([text]) => text === skillText("lint", "Claude's.")));
  },

  async "instructions and Claude's servers flow back, and undo returns the same bytes"(home) {
    await synced(home);
    home.write(".codex/AGENTS.md", "Be kind.\n");
    home.editJson(".claude.json", (config) => config.mcpServers.git = { command: "git-mcp" });
    home.skill(".claude/skills/lint", "Edited.");
    const before = home.agentFiles();
    await home.sync();
    assertEquals(home.read(".claude/CLAUDE.md"), "Be kind.\n");
    assertEquals(Object.keys(home.servers("cx")), ["docs", "git"]);
    await home.ok("undo");
    assertEquals(home.agentFiles(), before);
  },

  "a file name that the drive cannot store is refused before anything is written": unstorable(
    { "review/a:b.md": "" },
    "a:b.md",
  ),
  "files that differ only in case are refused before anything is written": unstorable(
    { "review/Notes.md": "One.", "review/notes.md": "Two." },
    "Notes.md",
  ),
  "skills that differ only in case are refused before anything is written": unstorable(
    { "Lint/a.md": "One.", "lint/a.md": "Two." },
    "Lint",
  ),

  async "memory falls back to copies, in which edits and deletions spread"(home) {
    MEMORIES.forEach((folder, index) => {
      home.write(`${folder}/MEMORY.md`, `- [${index}](${index}.md)\n`);
      home.write(`${folder}/${index}.md`, `Fact ${index}.\n`);
    });
    await synced(home, { targets: ["cc", "cc2"], memory: { share: ["cc", "cc2"] } });
    assertEverywhere(home, MEMORIES, "MEMORY.md", "- [0](0.md)\n- [1](1.md)\n");
    assertEverywhere(home, MEMORIES, "1.md", "Fact 1.\n");

    home.write(`${MEMORIES[1]}/0.md`, "Mended.\n");
    home.remove(`${MEMORIES[1]}/1.md`);
    await home.sync();
    assertEverywhere(home, MEMORIES, "0.md", "Mended.\n");
    assertEverywhere(home, MEMORIES, "1.md", undefined);
    assertStringIncludes((await home.ok("restore")).out, "1.md");
  },

  async "a disabled skill's copies are removed"(home) {
    await synced(home);
    home.editJson(MANIFEST, ({ setup }) => {
      setup.profiles.main.overrides = { pi: { skills: { review: { enabled: false } } } };
    });
    await home.sync();
    assertEquals(SKILL_DIRS.filter((dir) => !home.exists(`${dir}/review`)), [".pi/agent/skills"]);
  },
};
