// Every writing command, with a home in which it has work to do. Each home has, or gets, the server "docs" and the
// skill "review". To have a new command faulted, add a row.

import { assert } from "@std/assert";
import { ALL, BACKUPS, CONFIGS, MANIFEST, SHARED, STATE, stdio } from "../../support/home.ts";
import { run } from "./rigs.ts";

const MINE = { command: "mine", args: ["--by-hand"] };
const ACCOUNTS = { accounts: { cc2: { agent: "claude", home: "~/.claude-work" } } };
const MEMORY = "projects/-work-app/memory";

/** Comments, servers added by hand, a linked dotfile and a private one. */
function livedIn(home) {
  home.write(".claude.json", { numStartups: 7, mcpServers: { mine: MINE } });
  Deno.chmodSync(home.path(".claude.json"), 0o600);
  home.write(
    "dots/codex.toml",
    '# Mine.\nmodel = "o3"\n\n[mcp_servers.mine]\ncommand = "mine"\nargs = ["--by-hand"]\n',
  );
  home.link(CONFIGS.cx[0], "../dots/codex.toml");
  home.write(CONFIGS.oc[0], '{\r\n\t// Dark.\r\n\t"theme": "x",\r\n}\r\n');
}

function declared(home) {
  livedIn(home);
  for (const name of ["review", "lint"]) home.skill(`skills/${name}`);
  const skills = { review: { path: "~/skills/review" }, lint: { path: "~/skills/lint" } };
  home.profile({ mcps: { docs: stdio("docs.js"), old: stdio("old.js") }, skills }, ACCOUNTS);
}

function changeProfile(home, change) {
  home.editJson(MANIFEST, (manifest) => change(manifest.setup.profiles.main));
}

function updateAndRemove(profile) {
  profile.mcps.docs.args = ["docs.js", "--v2"];
  profile.mcps.old.enabled = profile.skills.lint.enabled = false;
}

async function outdated(home) {
  declared(home);
  await home.ok("sync");
  changeProfile(home, updateAndRemove);
  home.skill("skills/review", "Look twice.");
}

async function shared(home) {
  livedIn(home);
  home.write(`${SHARED}/mcp.json`, { mcpServers: { docs: { command: "node", args: ["docs.js"] }, old: MINE } });
  home.write(`${SHARED}/AGENTS.md`, "Be brief.\n");
  home.skill(`${SHARED}/skills/review`);
  home.profile({ targets: ["cc", "cx"], shared: "shared" }, ACCOUNTS);
  await home.ok("sync");
}

async function pinned(home) {
  await shared(home);
  home.skill("upstream/notes");
  home.write("upstream/notes/go.sh", "true\n");
  await home.ok("skill", "add", "~/upstream/notes");
}

function twoMemories(home) {
  for (const [account, topic] of [[".claude", "build"], [".claude-work", "deploy"]]) {
    home.write(`${account}/${MEMORY}/MEMORY.md`, `- [${topic}](${topic}.md)\n`);
    home.write(`${account}/${MEMORY}/${topic}.md`, `How to ${topic}.\n`);
  }
  changeProfile(home, (profile) => profile.memory = { share: ["cc", "cc2"] });
}

/** Kills a sync when it has changed everything but the state file. */
async function killBeforeCommit(home, { agb, options }) {
  const kill = ["-P", home.path(`${STATE}.new`), "-e", "inject=/^rename:signal=KILL"];
  await run(["strace", "-qq", "-o", "/dev/null", ...kill, ...agb, "sync"], options);
  assert(home.exists(`${BACKUPS}/journal.json`) && home.exists(`${STATE}.new`), "the sync was not cut short");
}

async function cloned(home) {
  await shared(home);
  home.write("app/.mcp.json", { mcpServers: { tool: { command: "node", args: ["tool.js"] } } });
  home.write("app/.codex/config.toml", "# The team's.\n");
  home.skill("app/.agents/skills/build");
}

/**
 * `sampled` lists the faults that run by default. `interrupted` marks a home that starts mid-transaction.
 */
export const COMMANDS = [
  { name: "a first sync", args: ["sync"], prepare: declared, sampled: ["KILL", "ENOSPC"] },
  { name: "a sync that updates and removes", args: ["sync"], prepare: outdated },
  {
    name: "a sync that pulls a skill and merges memory",
    args: ["sync"],
    sampled: ["KILL"],
    async prepare(home) {
      await shared(home);
      home.skill(".claude/skills/fresh");
      twoMemories(home);
    },
  },
  {
    name: "an undo of a first sync",
    args: ["undo"],
    async prepare(home) {
      declared(home);
      await home.ok("sync");
    },
  },
  {
    name: "an undo of updates and removals",
    args: ["undo"],
    async prepare(home) {
      await outdated(home);
      await home.ok("sync");
    },
  },
  {
    name: "a recovery",
    args: ["sync"],
    interrupted: true,
    sampled: ["KILL"],
    async prepare(home, child) {
      declared(home);
      await home.ok("sync");
      const manifest = home.read(MANIFEST);
      changeProfile(home, updateAndRemove);
      twoMemories(home);
      await killBeforeCommit(home, child);
      home.write(MANIFEST, manifest);
    },
  },
  {
    name: "init",
    args: ["init", "--yes"],
    prepare(home) {
      livedIn(home);
      home.editJson(".claude.json", (config) => config.mcpServers.docs = { command: "node", args: ["docs.js"] });
      home.skill(".claude/skills/review");
      home.write(".claude/CLAUDE.md", "Be brief.\n");
    },
  },
  {
    name: "import",
    args: ["import", "mine"],
    prepare: shared,
  },
  {
    name: "resolve",
    args: ["resolve", "docs", "--keep", "cx"],
    async prepare(home) {
      await shared(home);
      home.edit(CONFIGS.cx[0], (text) => text.replace("docs.js", "edited.js"));
    },
  },
  {
    name: "restore",
    args: ["restore", "review"],
    async prepare(home) {
      await shared(home);
      home.remove(`${SHARED}/skills/review`);
      await home.ok("sync");
    },
  },
  { name: "mcp add", args: ["mcp", "add", "tickets", "--", "node", "tickets.js"], prepare: shared, sampled: ["EIO"] },
  { name: "mcp remove", args: ["mcp", "remove", "old"], prepare: shared },
  {
    name: "skill add",
    args: ["skill", "add", "~/upstream/notes"],
    async prepare(home) {
      await shared(home);
      home.skill("upstream/notes");
    },
  },
  {
    name: "skill install",
    args: ["skill", "install"],
    async prepare(home) {
      await pinned(home);
      home.remove(`${SHARED}/skills/notes`);
      await home.ok("sync");
    },
  },
  {
    name: "skill update",
    args: ["skill", "update"],
    async prepare(home) {
      await pinned(home);
      home.skill("upstream/notes", "Take more notes.");
      home.write("upstream/notes/more.md", "More.\n");
      Deno.chmodSync(home.path("upstream/notes/go.sh"), 0o755);
    },
  },
  { name: "skill remove", args: ["skill", "remove", "notes"], prepare: pinned },
  {
    name: "mcp add in a project",
    args: ["mcp", "add", "tickets", "--project", "~/app", "--", "node", "tickets.js"],
    prepare: cloned,
  },
  { name: "trust", args: ["trust", "~/app", "--yes"], prepare: cloned },
  {
    name: "a sync of a project",
    args: ["sync", "--project", "~/app"],
    async prepare(home) {
      await cloned(home);
      await home.ok("trust", "~/app", "--yes");
    },
  },
  {
    name: "a sync that hides a skill",
    args: ["sync"],
    async prepare(home) {
      declared(home);
      await home.ok("sync");
      const hidden = { skills: { lint: { hidden: true } } };
      changeProfile(home, (profile) => profile.overrides = { cc: hidden, cx: hidden, pi: hidden });
    },
  },
];

/** Switches off "docs" and "review" everywhere, which removes them only where agb knows that they are its own. */
export function disableOurs(home) {
  const off = { mcps: { docs: { enabled: false } }, skills: { review: { enabled: false } } };
  home.editJson(MANIFEST, ({ setup }) => {
    const [profile] = Object.values(setup.profiles);
    profile.overrides = Object.fromEntries(ALL.filter((t) => profile.targets.includes(t)).map((t) => [t, off]));
  });
}
