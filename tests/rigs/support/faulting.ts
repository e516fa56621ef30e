// Faults one command at each of its writes, and judges every outcome against a run without a fault.

import { assert, assertEquals } from "@std/assert";
import { bundle } from "../../../scripts/bundle.ts";
import { ALL, BACKUPS, Home, STATE } from "../../support/home.ts";
import { disableOurs } from "./commands.ts";
import { leftovers, mustRun, rig, TEMPORARY } from "./rigs.ts";

const BOOKKEEPING = /agentbridge\/(sync-backups|sync-state)/;

/** The agents' files, the manifest and the shared folder. */
function userFiles(home) {
  return home.snapshot({ skip: BOOKKEEPING });
}

/** The same, less what a kill or a failure to tidy up may leave: temporary files and empty folders. */
function contents(home) {
  return Object.fromEntries(
    Object.entries(userFiles(home)).filter(([path, [content]]) => content !== "/" && !TEMPORARY.test(path)),
  );
}

const stateOf = (home) => home.exists(STATE) ? home.json(STATE) : {};

/** Everything that lasts, without the times in names. */
async function standing(home) {
  const archived = Object.entries(home.snapshot())
    .filter(([path, [content]]) => content !== "/" && /sync-backups\/(set-aside|memory|snapshots)\//.test(path))
    .map(([path, [content]]) => `${path.replace(/\d{8}T\d{9}Z/, "TIME")}: ${content}`).sort();
  const history = JSON.parse((await home.ok("history", "--json")).out).history.map(({ command }) => command);
  return { files: contents(home), owned: stateOf(home).origins, archived, history, leftovers: leftovers(home) };
}

/** What the next sync makes of the home, and then one that disables our items. */
async function future(home) {
  await home.ok("sync");
  const synced = await standing(home);
  disableOurs(home);
  await home.ok("sync");
  const disabled = contents(home);
  assertEquals(ALL.filter((target) => "docs" in home.servers(target)), []);
  assertEquals(Object.keys(disabled).filter((path) => /^\.(?!config).*skills\/review/.test(path)), []);
  return { synced, disabled };
}

/** A kill just after taking Claude's lock leaves it to go stale. This saves waiting ten seconds for that. */
function ageAnonymousLock(home) {
  const hasReceipt = Object.entries(home.snapshot()).some(([path, [text]]) =>
    path.startsWith(BACKUPS) && path.endsWith(".lock") && text
  );
  if (home.exists(".claude.json.lock") && !hasReceipt) Deno.utimeSync(home.path(".claude.json.lock"), 1, 1);
}

async function judge(home, { args, interrupted }, fault, code, { before, after, later }) {
  const isCommitted = stateOf(home).last !== before.last;
  const now = contents(home);
  if (code === 0 || isCommitted) assertEquals(now, after, "it committed, so all of it must be there");
  for (const path of Object.keys(now).filter((path) => /\.(json|toml)$/.test(path))) {
    const versions = [before.contents[path], after[path]].map((version) => JSON.stringify(version));
    assert(versions.includes(JSON.stringify(now[path])), `${path} is neither its old self nor its new one`);
  }
  if (fault !== "KILL" && code !== 0) {
    assertEquals([code, isCommitted], [2, false]);
    if (!interrupted) {
      const outside = (files) => Object.entries(files).filter(([path]) => !/^\.config(\/agentbridge)?$/.test(path));
      assertEquals(outside(userFiles(home)).sort(), outside(before.files).sort(), "it failed, so nothing may change");
      assertEquals(leftovers(home), []);
    }
  }
  ageAnonymousLock(home);
  if (!isCommitted) {
    await home.ok(...args);
    assertEquals(contents(home), after, "the second try must do what the first would have");
  }
  assertEquals(await future(home), later);
}

/**
 * The bundled command line, and the options that run it in `home`. The rig finds a system call by its number, which
 * V8's background tasks and malloc's arenas would make differ from run to run.
 */
export async function bundled(home, work) {
  const flags = ["-A", "--no-config", "--v8-flags=--single-threaded"];
  const agb = [Deno.execPath(), "run", ...flags, await bundle(work.path("agb.js"))];
  const env = { ...home.childEnv(), PATH: Deno.env.get("PATH"), DENO_DIR: work.path("cache"), MALLOC_ARENA_MAX: "1" };
  return { agb, options: { cwd: work.dir, clearEnv: true, env } };
}

/** Checks that a second run leaves what one without a fault does. Returns how many writes were faulted. */
export async function faultThenRepeat(args, fault) {
  using home = new Home();
  using work = new Home();
  const { agb, options } = await bundled(home, work);
  const command = [...agb, ...args];
  await mustRun(command, options);
  await mustRun(["cp", "-a", home.dir, work.path("whole")]);
  const check = `'${command.join("' '")}' >/dev/null 2>&1; diff -r whole "$HOME"`;
  const log = await mustRun(
    [rig("inject"), fault, home.dir, 'rm -rf "$HOME"; mkdir "$HOME"', check, ...command],
    options,
  );
  return log.match(/ ok$/gm).length;
}

/** Returns how many writes were faulted. */
export async function faultEachWrite(command, fault) {
  using home = new Home();
  using work = new Home();
  const { agb, options } = await bundled(home, work);

  await command.prepare(home, { agb, options });
  await mustRun(["cp", "-a", home.dir, work.path("start")]);
  const before = { files: userFiles(home), contents: contents(home), last: stateOf(home).last };
  await home.ok(...command.args);
  const expected = { before, after: contents(home), later: await future(home) };

  // Each outcome is only moved aside, and judged afterwards in this process, which is much quicker.
  const setup = 'rm -rf "$HOME"; cp -a start "$HOME"';
  const keep = 'echo >>count; mv "$HOME" "outcome-$(wc -l <count)"';
  const log = await mustRun([rig("inject"), fault, home.dir, setup, keep, ...agb, ...command.args], options)
    .finally(() => Deno.mkdirSync(home.dir, { recursive: true }));
  const points = [...log.matchAll(/^(\d+)\/(\d+) .* rc=(\d+) .*$/gm)];
  assertEquals(points.length, Number(points[0][2]), log);
  assert(points.some(([, , , code]) => code !== "0"), `no fault had any effect:\n${log}`);
  for (const [line, number, , code] of points) {
    home.remove("");
    Deno.renameSync(work.path(`outcome-${number}`), home.dir);
    await judge(home, command, fault, Number(code), expected).catch((cause) => {
      throw new Error(`After the fault ${line}`, { cause });
    });
  }
  return points.length;
}
