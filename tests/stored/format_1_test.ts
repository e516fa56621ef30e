// Every later agb must pass these on format_1.json as it is. If one fails, teach agb to read the old form.

import { assert, assertEquals, assertStringIncludes } from "@std/assert";
import { createEnvironment } from "../../core/host/environment.ts";
import { openCredentialStore } from "../../core/store/credentials.ts";
import { openWorkspace } from "../../core/store/workspace.ts";
import { ALL, BACKUPS, CONFIGS, MANIFEST, SHARED, skillText } from "../support/home.ts";
import { INSTRUCTION_FILES, SKILL_DIRS } from "../support/shared.ts";
import STORED from "./format_1.json" with { type: "json" };
import { PASSPHRASE, unpack } from "./packing.ts";

// The recording holds POSIX paths, links and modes.
const test = (name, fn) => Deno.test(name, { ignore: Deno.build.os === "windows" }, fn);

const statusesIn = ({ changes }) => [...new Set(changes.map(({ status }) => status))].sort();
const hasLeftovers = (home) => Object.keys(home.snapshot()).some((path) => /\.agb-\d|\.new$|journal\.json/.test(path));

/** The recorded manifest and a skill's source are one edit ahead of the last sync. This takes that edit back. */
function settledHome() {
  const home = unpack(STORED.home);
  home.editJson(MANIFEST, ({ setup }) => setup.profiles.main.mcps.tickets.args.pop());
  home.write("skills/style/notes/é.md", "Short lines.\n");
  return home;
}

function credentialsOf(home) {
  return openCredentialStore(openWorkspace(createEnvironment({ HOME: home.dir, ...home.vars }, home.dir))).read();
}

test("a stored home has nothing to sync, and all that agb installed is still its own", async () => {
  using home = settledHome();
  await home.writesNothing(0, "sync");
  assertEquals(statusesIn(await home.run("plan")), ["shared", "unchanged", "unsupported"]);

  home.editJson(MANIFEST, ({ setup: { profiles: { main } } }) => {
    main.mcps.docs.enabled = main.mcps.tickets.enabled = main.skills.style.enabled = false;
    delete main.overrides;
  });
  await home.sync();
  for (const target of ALL) {
    assertEquals(Object.keys(home.servers(target)).sort(), target === "cx" ? ["files", "mine"] : ["files"]);
  }
  for (const folder of Object.values(SKILL_DIRS)) assert(!home.exists(`${folder}/style`), folder);
  assert(!home.read(CONFIGS.cx[0]).includes("style"));
});

test("stored fingerprints tell which side has changed", async () => {
  using home = unpack(STORED.home);
  home.write(`${SHARED}/AGENTS.md`, "Be calm.\n");
  home.write(`${SKILL_DIRS.ag}/notes/SKILL.md`, skillText("notes", "Edited."));
  home.editJson(CONFIGS.cc[0], ({ mcpServers }) => mcpServers.files.args.push("--more"));
  const { status } = await home.sync();
  const rows = ["pi tickets", "ag style", "pi AGENTS.md", "ag notes", "cc files"].map((row) => status[row]);
  assertEquals(rows, ["update", "update", "update", "pull", "pull"]);
  assertEquals((await home.run("restore")).items.filter(({ from }) => from === "pi"), []);
});

test("the stored history can be undone to the start", async () => {
  using home = settledHome();
  const { history } = await home.run("history");
  assertEquals(history.length, 8);
  await home.ok("undo");
  assertEquals([home.read(INSTRUCTION_FILES.cx), home.servers("pi").dropped.args], ["Be brief.\n", ["dropped.js"]]);

  // The instructions were edited by hand before that sync, so the first one cannot be undone without them.
  for (let left = 4; left > 0; left--) await home.ok("undo");
  assertEquals((await home.agb("undo", "--skip-conflicts")).code, 2);
  assertStringIncludes((await home.agb("undo")).err, "no sync to undo");
  assertEquals(home.read(CONFIGS.cx[0]), '# Mine.\nmodel = "m"\n\n[mcp_servers.mine]\ncommand = "mine"\n');
  assertEquals(home.read(".claude-work/projects/-app/memory/MEMORY.md"), "- [Two](two.md)\n");
  assert(!home.exists(CONFIGS.pi[0]) && !home.exists(`${SKILL_DIRS.ag}/style`) && !home.exists("app/.codex"));
});

test("set-aside items, lost instructions and snapshots come back", async () => {
  using home = settledHome();
  await home.ok("restore", "dropped");
  await home.ok("restore", "retired");
  await home.ok("restore", "spare");
  assertEquals([home.json("app/.mcp.json").mcpServers.spare.args, home.servers("cx").spare], [["spare.js"], undefined]);
  await home.ok("restore", (await home.run("restore")).items.find(({ from }) => from === "cx").id);
  home.remove(`${SHARED}/skills/notes/SKILL.md`);
  await home.ok("restore", "notes");
  assertEquals([home.servers("cx").dropped.args, home.read(INSTRUCTION_FILES.pi)], [["dropped.js"], "Be brief.\n"]);
  for (const name of ["retired", "notes"]) {
    assertEquals(home.read(`${SKILL_DIRS.cc}/${name}/SKILL.md`), skillText(name));
  }
});

test("stored trust, pins, secrets and logins hold", async () => {
  using home = settledHome();
  await home.writesNothing(0, "sync", "--project", "app");
  assertEquals((await home.run("plan", "--project", "app")).status["cx local"], "unchanged");
  const { skills } = await home.run("skill", "list");
  assertEquals(skills.find(({ name }) => name === "changelog").status, "pinned");

  assertEquals((await credentialsOf(home)).secrets.map(({ value }) => value), ["dummy-tracker-key", "dummy-vault-key"]);
  for (const server of ["tracker", "vault", "wiki"]) {
    assertStringIncludes((await home.ok("mcp", "auth", server, "--status")).out, " authorized");
  }
});

test("a stored sync that was killed half way is taken back", async () => {
  using home = unpack(STORED.home, STORED.halfSwapped);
  assertEquals([home.servers("cx").tickets.args.length, home.servers("pi").tickets.args.length], [3, 2]);
  const { warnings } = await home.sync("--target", "pi");
  assertStringIncludes(warnings.join(), "was taken back");
  assertEquals(home.read(CONFIGS.cx[0]), STORED.home[CONFIGS.cx[0]].text);
  assertEquals([home.read(`${SKILL_DIRS.ag}/style/notes/é.md`), hasLeftovers(home)], ["Short lines.\n", false]);
});

test("a stored sync that was killed after its commit stands, and can be undone", async () => {
  using home = unpack(STORED.home, STORED.committed);
  assert(home.exists(`${BACKUPS}/journal.json`));
  assertEquals([statusesIn(await home.sync()), hasLeftovers(home)], [["shared", "unchanged", "unsupported"], false]);
  await home.ok("undo");
  for (const [path] of Object.values(CONFIGS)) assertEquals(home.read(path), STORED.home[path].text);
});

test("a stored kit opens at another path, with its memory, history and encrypted secret", async () => {
  using home = unpack(STORED.kit);
  home.vars = { AGB_CONFIG: home.path("kit/data/config.json"), AGB_PASSPHRASE: PASSPHRASE };
  await home.ok("undo");
  assertEquals(home.json("kit/data/shared/mcp.json"), { mcpServers: {} });
  const { changes } = await home.sync();
  assertEquals(statusesIn({ changes: changes.filter(({ kind }) => kind !== "memory") }), ["unchanged"]);
  const project = home.path("kit/app").replace(/\W|_/g, "-");
  assertEquals(home.read(`kit/data/homes/cc/projects/${project}/memory/MEMORY.md`), "- [One](one.md)\n");
  assertEquals((await credentialsOf(home)).secrets.map(({ value }) => value), ["dummy-kit-key"]);
});
