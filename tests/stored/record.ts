// Records a stored home with today's agb: deno run -A tests/stored/record.ts tests/stored/format_N.json
// Run it once when a format's version rises. No test runs it, and it never replaces a recording.

import { assert, assertEquals } from "@std/assert";
import { dirname } from "@std/path";
import { changedKeys } from "../../core/model/json.ts";
import { deriveKey, seal } from "../../core/store/credentials_cipher.ts";
import { serveOAuth } from "../bridge/auth_mock.ts";
import { keyed, login, oauth, setSecret } from "../bridge/auth_support.ts";
import { redirect, skillHome, Upstream } from "../skills/support.ts";
import { ALL, CONFIGS, Home, MANIFEST, ROOT, SHARED, skillText } from "../support/home.ts";
import { entry, inClaude, INSTRUCTION_FILES } from "../support/shared.ts";
import { pack, PASSPHRASE } from "./packing.ts";

const NOT_STORED = /^(tmp|\.gitconfig)$/;
const VAULT = { command: "vault-mcp", args: ["-v"], env: { KEY: { secret: "key" } }, auth: { mode: "secret" } };

function furnish(home, wiki) {
  home.write(CONFIGS.cx[0], '# Mine.\nmodel = "m"\n\n[mcp_servers.mine]\ncommand = "mine"\n');
  home.write(".claude/projects/-app/memory/MEMORY.md", "- [One](one.md)\n");
  home.write(".claude/projects/-app/memory/one.md", "One.\n");
  home.write(".claude-work/projects/-app/memory/MEMORY.md", "- [Two](two.md)\n");
  home.write(".claude-work/projects/-app/memory/two.md", "Two.\n");
  home.write("app/.mcp.json", { mcpServers: { local: entry("local.js"), spare: entry("spare.js") } });
  home.skill("app/.agents/skills/deploy");
  home.skill("skills/style");
  home.write("skills/style/notes/é.md", "Short lines.\n");
  home.skill(`${SHARED}/skills/notes`);
  home.skill(`${SHARED}/skills/retired`);
  home.write(`${SHARED}/AGENTS.md`, "Be kind.\n");
  home.write(`${SHARED}/mcp.json`, { mcpServers: { files: entry("files.js"), dropped: entry("dropped.js") } });
  home.profile({
    targets: [...ALL, "work"],
    shared: "shared",
    mcps: {
      docs: { transport: "http", url: "https://docs.example.com/mcp", bearerTokenEnv: "DOCS_TOKEN" },
      tickets: { transport: "stdio", command: "npx", args: ["-y", "tickets-mcp"], env: { WORD: "pa$word" } },
    },
    skills: { style: { path: "~/skills/style" } },
    overrides: { cx: { skills: { style: { hidden: true } } } },
    memory: { share: ["cc", "work"] },
  }, {
    accounts: { work: { agent: "claude", home: "~/.claude-work" } },
    version: 1,
    mcpServers: { tracker: keyed("https://tracker.example.com/mcp"), vault: VAULT, wiki: oauth(wiki.url) },
  });
}

async function liveIn(home) {
  await home.sync();
  await home.ok("trust", "app", "--yes");
  await home.sync("--project", "app");
  await home.ok("mcp", "remove", "spare", "--project", "app");
  using upstream = new Upstream({ "changelog/SKILL.md": skillText("changelog") });
  redirect(home, upstream, "https://github.com/owner/repo.git");
  await home.ok("skill", "add", "owner/repo");

  inClaude(home, (servers) => delete servers.dropped);
  home.remove(".claude/skills/retired");
  home.write(INSTRUCTION_FILES.cx, "Be brief.\n");
  Deno.utimeSync(home.path(INSTRUCTION_FILES.cx), 1, 1);
  home.write(INSTRUCTION_FILES.cc, "Be exact.\n");
  await home.sync();
  await home.ok("mcp", "add", "context7");
  await home.ok("undo");

  await setSecret(home, "tracker", "key", "dummy-tracker-key");
  await setSecret(home, "vault", "key", "dummy-vault-key");
  await login(home, "wiki");
}

/** What a kill would leave of a sync just before its rename to each of `ends`, as layers over the home. */
async function interruptions(home, ends) {
  home.editJson(MANIFEST, ({ setup }) => setup.profiles.main.mcps.tickets.args.push("--all"));
  home.write("skills/style/notes/é.md", "Shorter lines.\n");
  const [before, renameSync, layers] = [pack(home, NOT_STORED), Deno.renameSync, {}];
  Deno.renameSync = (from, to) => {
    const name = Object.keys(ends).find((name) => to.endsWith(ends[name]));
    const now = name && pack(home, NOT_STORED);
    if (now) layers[name] = Object.fromEntries(changedKeys(before, now).map((path) => [path, now[path] ?? null]));
    renameSync(from, to);
  };
  await home.sync();
  Deno.renameSync = renameSync;
  assertEquals(Object.keys(layers), Object.keys(ends));
  return { home: before, ...layers };
}

async function recordKit() {
  using home = new Home();
  await home.ok("kit", "init", "kit");
  home.vars.AGB_CONFIG = home.path("kit/data/config.json");
  home.skill("kit/data/shared/skills/notes");
  home.write("kit/data/shared/AGENTS.md", "Be kind.\n");
  home.write("kit/data/homes/cc/projects/-media-stick-kit-app/memory/MEMORY.md", "- [One](one.md)\n");
  home.write("kit/app/README.md", "");
  home.editJson("kit/data/config.json", (manifest) => manifest.mcpServers = { vault: VAULT });
  await home.sync();
  await home.ok("mcp", "add", "context7");

  // An encrypted store stays so on any drive, so agb itself writes the recorded one.
  const empty = await seal(await deriveKey(PASSPHRASE), '{"secrets":[],"logins":[]}');
  home.write("kit/data/credentials/store.json", { version: 1, encrypted: empty });
  home.vars.AGB_PASSPHRASE = PASSPHRASE;
  await setSecret(home, "vault", "key", "dummy-kit-key");
  const text = JSON.stringify(pack(home, /^kit\/(bin|agb)/));
  return JSON.parse(text.replaceAll("@HOME@", "/media/stick").replaceAll(dirname(home.dir), "/media/stick"));
}

await using wiki = serveOAuth();
using home = skillHome();
furnish(home, wiki);
await liveIn(home);
const layers = await interruptions(home, { halfSwapped: "opencode.json", committed: "/sync.json" });
const text = `${JSON.stringify({ ...layers, kit: await recordKit() }, null, 2)}\n`;
for (const own of [dirname(home.dir), ROOT, Deno.execPath()]) assert(!text.includes(own), `It holds ${own}.`);
Deno.writeTextFileSync(Deno.args[0], text, { createNew: true });
