// After a sync, the user moves an agent's files behind a link.

import { assert, assertEquals } from "@std/assert";
import { CONFIGS, HAS_MODES, Home, SHARED, stdio } from "../support/home.ts";
import { entry, sharedServers, sharingHome } from "../support/shared.ts";

const POSIX = { ignore: !HAS_MODES };

function relink(home, path, target) {
  if (home.exists(target)) home.remove(path);
  else Deno.renameSync(home.path(path), home.path(target));
  home.link(path, home.path(target));
}

Deno.test("pruning spares the shared skills when an agent's folder has become a link to them", POSIX, async () => {
  using home = await sharingHome();
  relink(home, ".claude/skills", `${SHARED}/skills`);
  await home.sync("--prune");
  for (const name of ["x", "y", "z"]) assert(home.exists(`${SHARED}/skills/${name}/SKILL.md`));
});

Deno.test("what agb owns stays its own when it joins the user's dotfiles", POSIX, async () => {
  using home = new Home();
  home.skill("skills/x");
  const declare = (version, skills) => home.profile({ mcps: { docs: stdio(version) }, skills });
  declare("v1", { x: { path: "~/skills/x" } });
  await home.sync();
  for (const path of [".claude.json", ".claude", ".codex"]) relink(home, path, `dot${path}`);
  const { status } = await home.sync("--prune");
  assertEquals([status["cc docs"], status["cc x"], status["cx docs"]], ["unchanged", "unchanged", "unchanged"]);

  declare("v2", {});
  await home.sync("--prune");
  assertEquals([home.servers("cc").docs.args, home.servers("cx").docs.args], [["v2"], ["v2"]]);
  assert(!home.exists(".claude/skills/x") && home.lstat(CONFIGS.cc[0]).isSymlink);
});

Deno.test("instructions that become a link to another agent's are not pruned", POSIX, async () => {
  using home = await sharingHome();
  relink(home, ".claude/CLAUDE.md", ".codex/AGENTS.md");
  home.write(`${SHARED}/AGENTS.md`, "New.\n");
  await home.sync("--prune");
  assertEquals([home.lstat(".claude/CLAUDE.md").isSymlink, home.read(".claude/CLAUDE.md")], [true, "New.\n"]);
});

Deno.test("a link to a different config is a first contact, and spreads neither edit nor deletion", POSIX, async () => {
  using home = await sharingHome();
  const before = sharedServers(home);
  home.write("team.json", { mcpServers: { a: entry("a"), b: entry("other") } });
  relink(home, ".claude.json", "team.json");
  const { status } = await home.run("sync", "--skip-conflicts");
  assertEquals([status["cc a"], status["cc b"], status["cc c"]], ["unchanged", "conflict", "add"]);
  assertEquals(sharedServers(home), before);
});
