// Modes mean nothing to root, so these run agb as another user.

import { assert, assertEquals, assertStringIncludes } from "@std/assert";
import { bundle } from "../../scripts/bundle.ts";
import { CONFIGS, Home, stdio } from "../support/home.ts";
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
