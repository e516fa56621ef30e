// Random histories of what people and agents do, checked against one rule: nothing is lost. Every piece of content
// is a unique word, so finding it again is a text search.

import { assert, assertEquals } from "@std/assert";
import { existsSync } from "@std/fs";
import { dirname } from "@std/path";
import { Home, SHARED, skillText, STATE } from "../support/home.ts";
import { seededRandom, seeds } from "../support/random.ts";

const NAMES = ["a", "b", "c"];
const TARGETS = ["cc", "two", "pi"];
const WIPES = [[".claude", ".claude.json"], ["two"], [".pi"], [".claude.json"], [`${SHARED}/mcp.json`], [
  `${SHARED}/skills`,
]];
const WORD = /content\d+/g;

function fileSpot(home, path, render = (word) => `${word}\n`, whole = path) {
  return {
    id: path,
    read: () => home.exists(path) ? home.read(path) : "",
    write(word) {
      // People cannot write through a link to nowhere either.
      if (home.exists(dirname(path)) && !existsSync(home.path(dirname(path)))) home.remove(dirname(path));
      home.write(path, render(word));
    },
    // Either `rm -rf x`, or `rm -rf x/`, which goes through a link.
    remove: (random) => home.exists(path) && home.remove(random.pick([path, whole])),
  };
}

function serverSpot(home, path, name) {
  const load = () => home.exists(path) ? home.json(path) : {};
  const set = (entry) => home.write(path, { mcpServers: { ...load().mcpServers, [name]: entry } });
  return {
    id: `${path}#${name}`,
    read: () => JSON.stringify(load().mcpServers?.[name] ?? ""),
    write: (word) => set({ command: word }),
    remove: () => home.exists(path) && set(undefined),
  };
}

function spotsOf(home) {
  const memory = (dir, name) => fileSpot(home, `${dir}/projects/p/memory/${name}.md`);
  return [
    [`${SHARED}/AGENTS.md`, ".claude/CLAUDE.md", "two/CLAUDE.md", ".pi/agent/AGENTS.md"].map((path) =>
      fileSpot(home, path)
    ),
    ...NAMES.flatMap((name) => [
      [`${SHARED}/mcp.json`, ".claude.json", "two/.claude.json", ".pi/agent/mcp.json"].map((path) =>
        serverSpot(home, path, name)
      ),
      [SHARED, ".claude", "two", ".pi/agent"].map((dir) =>
        fileSpot(home, `${dir}/skills/${name}/SKILL.md`, (word) => skillText(name, word), `${dir}/skills/${name}`)
      ),
    ]),
    ...NAMES.slice(1).map((name) => [".claude", "two"].map((dir) => memory(dir, name))),
  ];
}

async function runHistory(seed, links, log) {
  const random = seededRandom(seed);
  using home = new Home({ [`${SHARED}/mcp.json`]: { mcpServers: {} }, [`${SHARED}/skills/.keep`]: "" });
  home.profile({ targets: TARGETS, shared: "shared", links, memory: { share: ["cc", "two"] } }, {
    accounts: { two: { agent: "claude", home: "~/two" } },
  });
  // A few items get all the attention, so that changes collide.
  const items = random.shuffled(spotsOf(home)).slice(0, 2 + random.below(3));
  const owed = new Set();
  let written = 0;

  const wordsIn = (skip) => new Set(JSON.stringify(home.snapshot({ skip })).match(WORD));
  /** What is live, in conflicts/ or set aside. The backups of single syncs expire, and do not count. */
  const findable = () => wordsIn(/sync-backups\/(\d|snapshots)/);

  /** What has gone from each item's source since the last full sync. Writing there again replaces it knowingly. */
  const deleted = new Map(items.map(([source]) => [source, []]));
  const wordsAt = (spot) => spot.read().match(WORD) ?? [];

  function destroy(action) {
    const before = items.map(([source]) => wordsAt(source));
    action();
    items.forEach(([source], index) => wordsAt(source).length === 0 && deleted.get(source).push(...before[index]));
    // The user may have destroyed the only copy.
    const left = wordsIn(/sync-backups\/\d/);
    for (const word of owed) if (!left.has(word)) owed.delete(word);
  }

  function write([source], spot) {
    const word = `content${++written}`;
    log.push(`write ${word} to ${spot.id}`);
    const seen = wordsAt(spot);
    spot.write(word);
    for (const old of [...seen, ...wordsAt(source).includes(word) ? deleted.get(source) : []]) owed.delete(old);
    owed.add(word);
  }

  async function sync(...flags) {
    // With --target, no item is taken to be at rest: each is judged in full.
    const judged = flags.length === 0 && log.length % 3 === 0 &&
      await home.run("plan", ...TARGETS.flatMap((target) => ["--target", target]));
    const result = await home.run("sync", "--skip-conflicts", ...flags);
    if (judged) assertEquals(result.changes, judged.changes);
    log.push(`sync ${flags.join(" ")}: ${JSON.stringify(result.status)}`);
    assertEquals(result.errors, []);
    if (flags.length === 0) deleted.forEach((words) => words.length = 0);
    const state = home.exists(STATE) && home.read(STATE);
    const again = await home.run("sync", "--skip-conflicts", ...flags);
    // Every write commits by replacing the state file.
    assertEquals(home.exists(STATE) && home.read(STATE), state, `a second sync wrote: ${JSON.stringify(again.status)}`);
    return again.changes.filter(({ status }) => status === "conflict");
  }

  async function resolve({ reason, kind }) {
    const ways = [...reason.matchAll(/agb (resolve .*)/g)].map(([, command]) => command.split(" "));
    assert(ways.length > 0, `a conflict has no way out: ${reason}`);
    const [command, name, ...rest] = random.pick(ways);
    const args = [command, name.includes("/") ? name : `${kind}/${name}`, ...rest];
    log.push(args.join(" "));
    assertEquals((await home.run(...args)).errors, []);
  }

  function check() {
    const found = findable();
    assertEquals([...owed].filter((word) => !found.has(word)), [], "content was lost");
  }

  for (const spots of items) if (random.chance(0.8)) write(spots, spots[0]);
  if (random.chance(0.85)) await sync();
  for (let step = 0, steps = 4 + random.below(8); step < steps; step++) {
    const spots = random.pick(items);
    const [roll, spot] = [random.next(), random.pick(spots)];
    if (roll < 0.5) write(spots, spot);
    else if (roll < 0.7) {
      log.push(`remove ${spot.id}`);
      destroy(() => spot.remove(random));
    } else if (roll < 0.78) {
      const paths = random.pick(WIPES);
      log.push(`wipe ${paths}`);
      destroy(() => paths.forEach((path) => home.exists(path) && home.remove(path)));
    } else {
      const conflicts = await sync(...random.chance(0.2) ? ["--target", random.pick(TARGETS)] : []);
      if (conflicts.length > 0 && random.chance(0.5)) await resolve(random.pick(conflicts));
    }
  }
  for (let conflicts = await sync(), round = 0; conflicts.length > 0; conflicts = await sync()) {
    assert(round++ < 10, "conflicts do not end");
    await resolve(conflicts[0]);
  }
  check();

  const { items: kept } = await home.run("restore");
  if (kept.length === 0 || random.chance(0.7)) return;
  const { id, path, kind } = random.pick(kept);
  const [word] = Deno.readTextFileSync(kind === "skill" ? `${path}/SKILL.md` : path).match(WORD);
  log.push(`restore ${word}`);
  assertEquals((await home.run("restore", id)).errors, []);
  assert(wordsIn(/sync-backups|conflicts/).has(word), "it was not restored");
  check();
}

export async function runHistories(count, links) {
  for (const seed of seeds(count)) {
    const log = [];
    try {
      await runHistory(seed, links, log);
    } catch (cause) {
      throw new Error(`Failed with AGB_FUZZ_SEED=${seed} AGB_FUZZ_ROUNDS=1\n${log.join("\n")}`, { cause });
    }
  }
}
