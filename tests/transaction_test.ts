// Whole-file and concurrency faults: other processes at work on the same files, and what agb keeps for itself.

import { assert, assertEquals, assertStringIncludes, assertThrows } from "@std/assert";
import { applyPlan } from "../core/apply/transaction.ts";
import { createEnvironment } from "../core/host/environment.ts";
import { filePrint } from "../core/host/tree.ts";
import { ensurePrivateFolder } from "../core/host/write.ts";
import { ABSENT, emptyPlan } from "../core/model/plan.ts";
import { Stale } from "../core/model/problem.ts";
import { Ledger } from "../core/store/ledger.ts";
import { openWorkspace } from "../core/store/workspace.ts";
import { ALL, BACKUPS, CONFIGS, Home, SHARED, STATE, stdio, until } from "./support/home.ts";

const CLAUDE = ".claude.json";
const LOCK = `${CLAUDE}.lock`;
const [CODEX] = CONFIGS.cx;
const POSIX = { ignore: Deno.build.os === "windows" };

const declare = (home, version, targets = ["cc"]) => home.profile({ targets, mcps: { docs: stdio(`v${version}`) } });
const sleep = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

/** Runs `round` over and over in another process while `action` runs here, and gives the number of rounds. */
async function alongside(home, round, action) {
  const script = `
    const pause = (milliseconds) => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, milliseconds);
    const deadline = Date.now() + 30_000;
    let rounds = 0;
    while (Date.now() < deadline && Deno.readTextFileSync("signal") !== "stop") {
      (${round})(pause);
      if (++rounds === 1) Deno.writeTextFileSync("started", "");
    }
    console.log(String(rounds));`;
  home.write("signal", "go");
  const finished = home.command([], { args: ["eval", "--no-config", script], stderr: "inherit" }).output();
  try {
    await until(() => home.exists("started"), "the other process");
    await action();
  } finally {
    home.write("signal", "stop");
    assert((await finished).success);
  }
  return Number(new TextDecoder().decode((await finished).stdout));
}

Deno.test("a config that another process keeps truncating is never written from a bad read", async () => {
  using home = new Home({ [CLAUDE]: { userID: "me", notes: "x".repeat(100_000) } });
  function rewriteInPlace(pause) {
    using file = Deno.openSync(".claude.json", { read: true, write: true });
    const bytes = new Uint8Array(file.statSync().size);
    file.readSync(bytes);
    file.truncateSync();
    file.seekSync(0, Deno.SeekMode.Start);
    for (const part of [bytes.subarray(0, 50_000), bytes.subarray(50_000)]) {
      pause(2);
      file.writeSync(part);
    }
    pause(8);
  }
  let applied = 0;
  await alongside(home, rewriteInPlace, async () => {
    for (let version = 0; version < 15; version++) {
      declare(home, version);
      const { code, text } = await home.agb("sync");
      if (code === 0) applied++;
      else assertStringIncludes(text, CLAUDE);
    }
  });
  assert(applied > 0, "no sync got through");
  await home.sync();
  const { userID, notes, mcpServers } = home.json(CLAUDE);
  assertEquals([userID, notes.length, mcpServers.docs.args], ["me", 100_000, ["v14"]]);
});

Deno.test("no update is lost on either side while Claude writes under its lock", async () => {
  using home = new Home({ [CLAUDE]: { numStartups: 0 } });
  function countUnderLock(pause) {
    while (true) {
      try {
        Deno.mkdirSync(".claude.json.lock");
        break;
      } catch {
        pause(1);
      }
    }
    const config = JSON.parse(Deno.readTextFileSync(".claude.json"));
    pause(2);
    Deno.writeTextFileSync(".claude.json.tmp", JSON.stringify({ ...config, numStartups: config.numStartups + 1 }));
    // Windows refuses the rename while agb is reading the file.
    for (let tries = 0;; tries++) {
      try {
        Deno.renameSync(".claude.json.tmp", ".claude.json");
        break;
      } catch (error) {
        if (tries === 100) throw error;
        pause(5);
      }
    }
    Deno.removeSync(".claude.json.lock");
    pause(2);
  }
  const rounds = await alongside(home, countUnderLock, async () => {
    for (let version = 0; version < 25; version++) {
      declare(home, version);
      await home.ok("sync");
      await sleep(5);
      assertEquals(home.servers("cc").docs.args, [`v${version}`]);
    }
  });
  assertEquals(home.json(CLAUDE).numStartups, rounds);
});

Deno.test("a sync waits for Claude's lock, and keeps what was written under it", async () => {
  using home = new Home({ [CLAUDE]: { numStartups: 1 } });
  declare(home, 1);
  Deno.mkdirSync(home.path(LOCK));
  const finished = home.command(["sync"]).output();
  await until(() => home.exists(`${BACKUPS}/journal.json`), "the sync to begin");
  await sleep(200);
  assertEquals(home.servers("cc"), {});
  home.write(CLAUDE, { numStartups: 2 });
  home.remove(LOCK);

  assertEquals((await finished).code, 0);
  assertEquals([home.json(CLAUDE).numStartups, Object.keys(home.servers("cc"))], [2, ["docs"]]);
  assert(!home.exists(LOCK));
});

Deno.test("a lock that Claude abandoned is taken over, even if the clock has been put back since", async () => {
  using home = new Home();
  for (const age of [11, -3600]) {
    declare(home, age);
    Deno.mkdirSync(home.path(LOCK));
    Deno.utimeSync(home.path(LOCK), new Date(), new Date(Date.now() - age * 1000));
    await home.sync();
    assertEquals([home.servers("cc").docs.args, home.exists(LOCK)], [[`v${age}`], false]);
  }
});

Deno.test("eight syncs at once all succeed, and only one of them writes", async () => {
  using home = new Home();
  home.skill("skills/review");
  home.profile({ mcps: { docs: stdio("v1") }, skills: { review: { path: "~/skills/review" } } });
  const results = await Promise.all(Array.from({ length: 8 }, () => home.command(["sync"]).output()));
  for (const { code, stderr } of results) assertEquals(code, 0, new TextDecoder().decode(stderr));
  for (const target of ALL) assertEquals(Object.keys(home.servers(target)), ["docs"]);
  assertEquals((await home.run("history")).history.length, 1);
  await home.writesNothing(0, "sync");
});

Deno.test("backups cover the last 50 syncs", async () => {
  using home = new Home();
  for (let version = 1; version <= 53; version++) {
    declare(home, version);
    await home.ok("sync");
  }
  const numbers = [...Deno.readDirSync(home.path(BACKUPS))].map(({ name }) => parseInt(name)).filter(Boolean);
  assertEquals([numbers.length, Math.min(...numbers)], [50, 4]);
  for (let undone = 0; undone < 2; undone++) await home.ok("undo");
  assertEquals(home.servers("cc").docs.args, ["v51"]);
});

Deno.test("backups, conflicts and the state are private and hidden from git", POSIX, async () => {
  using home = new Home({ [CLAUDE]: {}, [`${SHARED}/AGENTS.md`]: "One.\n", [`${SHARED}/skills/review/bin/go`]: "" });
  home.skill(`${SHARED}/skills/review`);
  home.profile({ shared: "shared", links: "copy", mcps: { docs: stdio("v1") } });
  await home.sync();
  home.write(".claude/CLAUDE.md", "Two.\n");
  home.write(".codex/AGENTS.md", "Three.\n");
  home.remove(`${SHARED}/skills/review`);
  await home.sync();

  const kept = Object.entries(home.snapshot()).filter(([path]) => /agentbridge\/(sync-|conflicts)/.test(path));
  assertEquals(kept.filter(([, [content, mode]]) => (mode & 0o777) !== (content === "/" ? 0o700 : 0o600)), []);
  for (const folder of [BACKUPS, ".config/agentbridge/conflicts"]) {
    assertEquals(home.read(`${folder}/.gitignore`), "*\n");
  }
});

Deno.test("a state file or journal from a newer version is refused and left untouched", async () => {
  for (const path of [STATE, `${BACKUPS}/journal.json`]) {
    using home = new Home();
    declare(home, 1);
    await home.sync();
    declare(home, 2);
    home.write(path, { version: 99, more: true });
    for (const command of ["sync", "undo"]) {
      assertStringIncludes((await home.writesNothing(2, command)).text, "Upgrade agb");
    }
  }
});

Deno.test("a transaction that is taken back spares an equal file that someone else created", () => {
  using home = new Home({ theirs: "Same.\n" });
  const workspace = openWorkspace(createEnvironment({ HOME: home.dir }, home.dir));
  ensurePrivateFolder(workspace.backups);
  const before = home.snapshot();
  const create = { op: "put", before: ABSENT, after: filePrint("Same.\n"), content: { text: "Same.\n" } };
  const steps = ["ours", "theirs"].map((name) => ({ ...create, path: home.path(name) }));
  assertThrows(() => applyPlan(workspace, new Ledger(workspace), { ...emptyPlan(), steps }, "sync"), Stale);
  assertEquals(home.snapshot(), before);
});

Deno.test("undo follows a config that has moved behind a link since", POSIX, async () => {
  using home = new Home({ [CODEX]: "# Mine.\n" });
  declare(home, 1, ["cx"]);
  await home.sync();
  Deno.renameSync(home.path(CODEX), home.path("dot.toml"));
  home.link(CODEX, "../dot.toml");
  await home.ok("undo");
  assertEquals([home.lstat(CODEX).isSymlink, home.read("dot.toml")], [true, "# Mine.\n"]);
});

Deno.test("undo can skip a config that has been broken since", async () => {
  using home = new Home();
  declare(home, 1, ["cc", "cx"]);
  await home.sync();
  home.write(CODEX, "[broken");
  Deno.utimeSync(home.path(CODEX), 1e9, 1e9);
  assertStringIncludes((await home.writesNothing(2, "undo")).text, "--skip-conflicts");
  await home.agb("undo", "--skip-conflicts");
  assertEquals([home.exists(CLAUDE), home.read(CODEX)], [false, "[broken"]);
});
