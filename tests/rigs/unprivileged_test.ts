// Modes mean nothing to root, so these run agb as another user.

import { assert, assertEquals, assertStringIncludes } from "@std/assert";
import { bundle } from "../../scripts/bundle.ts";
import { CONFIGS, Home, MANIFEST, SHARED, stdio } from "../support/home.ts";
import { entry, inClaude, sharingHome } from "../support/shared.ts";
import { leftovers, mustRun, run } from "./support/rigs.ts";

const NOBODY = 65534;
const [CODEX] = CONFIGS.cx;

// Deno itself may be installed where only root can reach it.
let programs;
Deno.test.beforeAll(async () => {
  programs = Deno.makeTempDirSync({ prefix: "agb-programs-" });
  Deno.copyFileSync(Deno.execPath(), `${programs}/deno`);
  await bundle(`${programs}/agb.js`);
  await mustRun(["chmod", "-R", "a+rX", programs]);
});
Deno.test.afterAll(() => Deno.removeSync(programs, { recursive: true }));

const handOver = (home) => mustRun(["chown", "-hR", `${NOBODY}:${NOBODY}`, home.dir]);

function asUser(home, ...args) {
  const env = { HOME: home.dir, DENO_DIR: `${programs}/no-cache`, DENO_NO_UPDATE_CHECK: "1" };
  const options = { uid: NOBODY, gid: NOBODY, cwd: home.dir, clearEnv: true, env };
  return run([`${programs}/deno`, "run", "-A", "--no-config", `${programs}/agb.js`, ...args], options);
}

const READ_ONLY = {
  "a read-only config"(home) {
    home.write(CODEX, 'model = "o3"\n');
    Deno.chmodSync(home.path(CODEX), 0o444);
  },
  "a config linked into a read-only store"(home) {
    home.write("store/config.toml", 'model = "o3"\n');
    home.link(CODEX, "../store/config.toml");
    Deno.chmodSync(home.path("store/config.toml"), 0o444);
    Deno.chmodSync(home.path("store"), 0o555);
  },
  "a config in a read-only folder"(home) {
    home.write(CODEX, 'model = "o3"\n');
    Deno.chmodSync(home.path(".codex"), 0o555);
  },
  "a read-only skills folder"(home) {
    Deno.mkdirSync(home.path(".agents/skills"), { recursive: true });
    Deno.chmodSync(home.path(".agents/skills"), 0o555);
  },
};

for (const [what, prepare] of Object.entries(READ_ONLY)) {
  Deno.test(`${what} is refused at plan time, and the other agents can still be synced`, async () => {
    using home = new Home();
    home.skill("skills/review");
    home.profile({ mcps: { docs: stdio("docs.js") }, skills: { review: { path: "~/skills/review" } } });
    prepare(home);
    await handOver(home);
    const before = home.snapshot({ stamps: true });
    for (const command of ["plan", "sync"]) {
      const { code, text } = await asUser(home, command);
      assertEquals(code, 2, text);
      assertStringIncludes(text, "read-only");
    }
    assertEquals(home.snapshot({ stamps: true }), before);

    assertEquals((await asUser(home, "sync", "--skip-conflicts")).code, 2);
    assertEquals(Object.keys(home.servers("cc")), ["docs"]);
  });
}

const ACCOUNTS = { accounts: { cc2: { agent: "claude", home: "~/.claude-work" } } };
const [FIRST, SECOND] = [".claude/projects/-app", ".claude-work/projects/-app"];
const changeProfile = (home, changes) =>
  home.editJson(MANIFEST, ({ setup }) => Object.assign(setup.profiles.main, changes));

function twoMemories(home) {
  home.write(`${FIRST}/memory/MEMORY.md`, "- one\n");
  home.write(`${SECOND}/memory/MEMORY.md`, "- two\n");
  changeProfile(home, { memory: { share: ["cc", "cc2"] } });
}

/** Each path, and what makes a sync want to write it. */
const WANTED = [
  [".claude.json", (home) => changeProfile(home, { mcps: { docs: stdio("docs.js") } })],
  [".codex/AGENTS.md", (home) => home.write(`${SHARED}/AGENTS.md`, "New.\n")],
  [".claude/settings.json", (home) => {
    home.write(".claude/settings.json", {});
    changeProfile(home, { overrides: { cc: { skills: { x: { hidden: true } } } } });
  }],
  [`${SHARED}/mcp.json`, (home) => inClaude(home, (servers) => servers.fresh = entry("fresh"))],
  [`${SHARED}/AGENTS.md`, (home) => home.write(".claude/CLAUDE.md", "New.\n")],
  [`${SHARED}/skills`, (home) => home.skill(".claude/skills/fresh")],
  [`${SHARED}/skills`, (home) => home.remove(".claude/skills/x")],
  [`${SHARED}/skills/x/SKILL.md`, (home) => home.skill(".gemini/config/skills/x", "New.")],
  [`${FIRST}/memory/MEMORY.md`, twoMemories],
  [SECOND, twoMemories],
];

async function assertRefused(home, path, ...args) {
  Deno.chmodSync(home.path(path), 0o555);
  await handOver(home);
  const before = home.snapshot({ stamps: true });
  const { code, text } = await asUser(home, ...args);
  assertEquals(code, 2, `${path}: ${text}`);
  assertStringIncludes(text, `${path}: it is read-only`);
  assertEquals(home.snapshot({ stamps: true }), before);
}

Deno.test("each kind of file is a conflict when it is read-only, and the rest can still be synced", async () => {
  for (const [path, change] of WANTED) {
    using home = await sharingHome({}, ACCOUNTS);
    change(home);
    home.skill(`${SHARED}/skills/y`, "Elsewhere.");
    await assertRefused(home, path, "sync");
    const { code, text } = await asUser(home, "sync", "--skip-conflicts");
    assertEquals(code, 2, text);
    assertStringIncludes(home.read(".gemini/config/skills/y/SKILL.md"), "Elsewhere.", text);

    Deno.chmodSync(home.path(path), 0o755);
    assertEquals((await asUser(home, "sync")).code, 0, path);
  }
});

Deno.test("init, resolve, skill add and undo leave a read-only file as it is", async () => {
  using home = new Home({ [CODEX]: "" });
  home.skill("upstream/notes");
  home.profile({ targets: ["cx"], mcps: { docs: stdio("docs.js") } });
  await home.sync();
  await assertRefused(home, CODEX, "undo");
  await assertRefused(home, MANIFEST, "init", "--yes");
  home.edit(CODEX, (text) => text.replace("docs.js", "edited.js"));
  await assertRefused(home, MANIFEST, "resolve", "docs", "--keep", "cx");
  changeProfile(home, { shared: "shared" });
  home.write(`${SHARED}/skills.lock.json`, { version: 1 });
  await assertRefused(home, `${SHARED}/skills.lock.json`, "skill", "add", "~/upstream/notes");
});

Deno.test("a copied skill that was made read-only is still replaced, with nothing left behind", async () => {
  using home = new Home({ "skills/review/notes/a.md": "One.\n" });
  home.skill("skills/review");
  home.profile({ targets: ["cc"], links: "copy", skills: { review: { path: "~/skills/review" } } });
  await home.sync();
  Deno.chmodSync(home.path(".claude/skills/review/notes"), 0o555);
  home.write("skills/review/notes/a.md", "Two.\n");
  await handOver(home);

  const { code, text } = await asUser(home, "sync");
  assertEquals(code, 0, text);
  assertEquals(home.read(".claude/skills/review/notes/a.md"), "Two.\n");
  assertEquals(leftovers(home), []);
});

Deno.test("a sync run by root leaves a user's config with that user", async () => {
  using home = new Home({ [CODEX]: 'model = "o3"\n' });
  home.profile({ targets: ["cx"], mcps: { docs: stdio("docs.js") } });
  Deno.chmodSync(home.path(CODEX), 0o640);
  await handOver(home);
  await home.sync();
  const { uid, gid, mode } = home.lstat(CODEX);
  assert("docs" in home.servers("cx"));
  assertEquals([uid, gid, mode & 0o777], [NOBODY, NOBODY, 0o640]);
});
