// Input past a limit, and things that only look like files, are refused by a process that has little memory.

import { assert, assertEquals, assertMatch } from "@std/assert";
import { basename, dirname } from "@std/path";
import { bundle } from "../../scripts/bundle.ts";
import { BACKUPS, CONFIGS, Home, MANIFEST, SHARED, STATE } from "../support/home.ts";
import { sharingHome } from "../support/shared.ts";
import { mustRun, run } from "./support/rigs.ts";

const MEMORY_CAP = 1024 ** 3;
const ACCOUNTS = { accounts: { cc2: { agent: "claude", home: "~/.claude-work" } } };
const PROFILE = {
  targets: ["cc", "cc2", "cx", "oc", "ag", "pi"],
  memory: { share: ["cc", "cc2"] },
  overrides: { cc: { skills: { x: { hidden: true } } } },
};
const PROJECT = ["trust", "app", "--yes"];

let work;
Deno.test.beforeAll(async () => await bundle((work = new Home()).path("agb.js")));
Deno.test.afterAll(() => work.remove(""));

/** The timeout only ends a read that would wait for ever. */
function capped(home, args) {
  const env = { ...home.childEnv(), PATH: Deno.env.get("PATH"), DENO_DIR: work.path("cache") };
  const agb = [Deno.execPath(), "run", "-A", "--no-config", work.path("agb.js"), ...args];
  return run(["timeout", "30", "prlimit", `--data=${MEMORY_CAP}`, ...agb], { cwd: home.dir, clearEnv: true, env });
}

async function assertRefused(path, args, make, cause) {
  using home = await sharingHome(PROFILE, ACCOUNTS, { "app/README.md": "" });
  if (home.exists(path)) home.remove(path);
  Deno.mkdirSync(dirname(home.path(path)), { recursive: true });
  await make(home.path(path));
  const { last } = path === STATE ? {} : home.json(STATE);
  const { code, text } = await capped(home, args);
  assertEquals(code, 2, `${path}: ${text}`);
  assertMatch(text, cause);
  assert(text.includes(home.lstat(path).isSymlink ? "/" : basename(path)) && !text.includes("a fault in agb"), text);
  if (last) assertEquals(home.json(STATE).last, last);
}

/** Each file, with the command that reads it. */
const CONFIG_FILES = [
  ...[MANIFEST, `${SHARED}/mcp.json`, ".claude/settings.json", ...Object.values(CONFIGS).map(([path]) => path)]
    .map((path) => [path, ["sync"]]),
  [`${SHARED}/skills.lock.json`, ["skill", "install"]],
  ["app/.mcp.json", PROJECT],
];
const FILES = [
  ...CONFIG_FILES,
  ...[STATE, `${BACKUPS}/journal.json`, `${SHARED}/AGENTS.md`, ".codex/AGENTS.md"].map((path) => [path, ["sync"]]),
  [".config/agentbridge/trusted-projects.json", PROJECT],
  [".config/agentbridge/plugins/mine.js", ["plugin", "check", ".config/agentbridge/plugins/mine.js"]],
];
const FILES_IN_FOLDERS = [
  [`${SHARED}/skills/x/SKILL.md`, ["sync"]],
  [`${SHARED}/skills/x/model.bin`, ["sync"]],
  [".gemini/config/skills/x/model.bin", ["sync"]],
  [".claude-work/projects/-app/memory/MEMORY.md", ["sync"]],
];

const sparse = (path) => mustRun(["truncate", "-s", "3G", path]);
const loop = (path) => Deno.symlinkSync(path, path);
const nested = (path) => {
  const [start, end] = path.endsWith(".toml") ? ["a = ", ""] : ['{"a": ', "}"];
  Deno.writeTextFileSync(path, start + "[".repeat(1e6) + "]".repeat(1e6) + end);
};

const CASES = {
  "a file of 3 GB": [[...FILES, ...FILES_IN_FOLDERS], sparse, /limit of 256 MB/],
  "a named pipe": [FILES, (path) => mustRun(["mkfifo", path]), /not a file/],
  "a link to a device": [FILES, (path) => Deno.symlinkSync("/dev/zero", path), /not a file/],
  "a link to itself": [[...FILES, ...FILES_IN_FOLDERS], loop, /symbolic links/],
  "nesting a million deep": [CONFIG_FILES, nested, /limit of 200/],
};

for (const [what, [files, make, cause]] of Object.entries(CASES)) {
  Deno.test(`${what} is refused in place of each file that agb reads`, async () => {
    for (const [path, args] of files) await assertRefused(path, args, make, cause);
  });
}

const many = (count, value) => Object.fromEntries(Array.from({ length: count }, (_, index) => [`s${index}`, value]));
const SERVERS = many(10_001, { command: "x" });
const inProfile = (profile) => ({ setup: { version: 1, profiles: { main: { targets: ["cc"], ...profile } } } });

Deno.test("too many servers or skills are refused wherever they are listed", async () => {
  const lists = [
    [MANIFEST, ["sync"], inProfile({ mcps: SERVERS })],
    [MANIFEST, ["sync"], inProfile({ skills: many(20_001, { path: "x" }) })],
    [MANIFEST, ["sync"], inProfile({ overrides: { cc: { mcps: SERVERS } } })],
    [MANIFEST, ["sync"], { version: 1, mcpServers: SERVERS }],
    [`${SHARED}/mcp.json`, ["sync"], { mcpServers: SERVERS }],
    ["app/.mcp.json", PROJECT, { mcpServers: SERVERS }],
    [".claude.json", ["sync"], { mcpServers: SERVERS }],
    [`${SHARED}/skills.lock.json`, ["skill", "install"], { version: 1, skills: many(20_001, {}) }],
  ];
  for (const [path, args, value] of lists) {
    await assertRefused(
      path,
      args,
      (path) => Deno.writeTextFileSync(path, JSON.stringify(value)),
      /limit is [12]0,000/,
    );
  }
  for (const folder of [`${SHARED}/skills`, ".claude/skills"]) {
    const fill = (path) =>
      Object.keys(many(20_001)).forEach((name) => Deno.mkdirSync(`${path}/${name}`, { recursive: true }));
    await assertRefused(folder, ["sync"], fill, /limit is 20,000/);
  }
});

Deno.test("pipes, devices and links to a parent inside a skill are passed over", async () => {
  using home = await sharingHome();
  await mustRun(["mkfifo", home.path(SHARED, "skills/x/pipe")]);
  home.link(`${SHARED}/skills/x/zero`, "/dev/zero");
  home.link(`${SHARED}/skills/x/up`, "..");
  home.skill(`${SHARED}/skills/x`, "Changed.");
  const { code, text } = await capped(home, ["sync"]);
  assertEquals(code, 0, text);
  assertEquals([...Deno.readDirSync(home.path(".gemini/config/skills/x"))].map(({ name }) => name), ["SKILL.md"]);
});
