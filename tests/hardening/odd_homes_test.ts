// Homes whose names would break a shell, a URL, a pattern or a config's quoting.

import { assert, assertEquals } from "@std/assert";
import { ALL, HAS_MODES, Home, MANIFEST, SHARED } from "../support/home.ts";
import { entry } from "../support/shared.ts";

const NAMES = ["Zoë O'Brien (山田) 😀", "Zoe\u0308 100%20 #1 [a] $& $home", ...HAS_MODES ? ['a > "b" \\c?*'] : []];
const MEMORY = "projects/-app/memory";

for (const name of NAMES) {
  Deno.test(`the main commands work in a home called ${name}`, async () => {
    using parent = new Home();
    const home = Object.assign(Object.create(parent), { dir: parent.path(name) });
    home.write(".claude.json", { mcpServers: { docs: entry("docs.js") } });
    home.write(".claude/CLAUDE.md", "Be brief.\n");
    home.skill(".claude/skills/review");
    for (const folder of [".codex", ".config/opencode", ".gemini/config", ".pi/agent"]) home.write(`${folder}/x`, "");
    await home.ok("init", "--yes");

    home.write(`.claude-work/${MEMORY}/MEMORY.md`, "- one\n");
    home.editJson(MANIFEST, (manifest) => {
      manifest.accounts = { cc2: { agent: "claude", home: "~/.claude-work" } };
      Object.assign(manifest.setup.profiles.default, {
        targets: ALL,
        memory: { share: ["cc", "cc2"] },
        mcps: { routed: { transport: "stdio", command: "node", route: "bridge" } },
      });
    });
    await home.sync();
    for (const target of ALL) assertEquals(Object.keys(home.servers(target)).sort(), ["docs", "routed"]);
    assert(home.servers("cx").routed.args.includes(home.path(MANIFEST)));
    assertEquals(home.read(`.claude/${MEMORY}/MEMORY.md`), "- one\n");

    home.skill("upstream/notes");
    await home.ok("skill", "add", home.path("upstream/notes"));
    await home.ok("skill", "update");
    await home.ok("mcp", "add", "tickets", "--", "node", home.path("tickets.js"));
    assertEquals(home.servers("cx").tickets.args, [home.path("tickets.js")]);
    await home.ok("undo");
    home.remove(`${SHARED}/skills/review`);
    await home.sync();
    await home.ok("restore", "review");
    assert(home.exists(".agents/skills/review/SKILL.md"));

    await home.ok("plugin", "new", "mine");
    await home.ok("plugin", "check", "~/.config/agentbridge/plugins/mine.js");
    const project = name;
    home.write(`${project}/.mcp.json`, { mcpServers: { tool: entry("tool.js") } });
    await home.ok("trust", project, "--yes");
    await home.sync("--project", project);
    await home.ok("list");
    assertEquals([...Deno.readDirSync(parent.dir)].length, 1);
  });
}
