import { assert, assertEquals } from "@std/assert";
import { readSkillDocument } from "../../core/formats/front_matter.ts";
import { CONFIGS, MANIFEST, skillText } from "../support/home.ts";
import { COPIES, LOCK, redirect, skillHome, statusesOf, Upstream } from "./support.ts";

async function setupSkill() {
  using home = skillHome();
  home.vars = { TMPDIR: home.vars.TMPDIR };
  await home.ok("skill", "add", "agentbridge");
  home.remove(".config/agentbridge/shared/skills");
  await home.ok("skill", "install");
  assertEquals(await statusesOf(home), { agentbridge: "pinned" });
  return home.read(`${COPIES}/agentbridge/SKILL.md`);
}

Deno.test("the setup skill needs no git, and has front matter that every agent loads", async () => {
  const { fields, flaws } = readSkillDocument(await setupSkill());
  assertEquals([fields.name, Object.keys(fields), flaws], ["agentbridge", ["name", "description"], []]);
});

Deno.test("every command and the example in the setup skill work, in the order given", async () => {
  const text = await setupSkill();
  using upstream = new Upstream({ "changelog/SKILL.md": skillText("changelog") });
  using home = skillHome({
    ".claude.json": { mcpServers: {} },
    ".codex/config.toml": "",
    "skills/review/SKILL.md": skillText("review"),
  });
  home.remove(MANIFEST);
  redirect(home, upstream, "https://github.com/owner/repo.git");

  const ran = [];
  for (const [, language, block] of text.matchAll(/```(\w+)\n([^]*?)\n```/g)) {
    if (language === "json") {
      home.editJson(MANIFEST, ({ setup }) => Object.assign(Object.values(setup.profiles)[0], JSON.parse(block)));
      continue;
    }
    if (block.includes("resolve")) {
      const mcpServers = { docs: { command: "theirs" }, tickets: { command: "theirs" } };
      home.write(CONFIGS.cc[0], { mcpServers });
      assertEquals((await home.run("plan")).status["cc docs"], "conflict");
    }
    for (const line of block.split("\n")) {
      const { code, out } = await home.agb(...line.split(" ").slice(1));
      // The doctor finds that the example's variables are not set.
      assertEquals(code, line.includes("doctor") ? 1 : 0, `${line}\n${out}`);
      if (line.includes("--json")) assertEquals(JSON.parse(out).errors ?? [], []);
      if (line.includes("--check")) assertEquals(Object.keys(home.servers("cx")), ["docs"]);
      ran.push(line);
    }
  }
  assertEquals(ran, [...text.matchAll(/(?:^|`)(agb [^`\n]+)/gm)].map(([, command]) => command));
  assert(ran.includes("agb plan --json") && home.exists(".claude/skills/changelog/SKILL.md"));
});

Deno.test("a lockfile from another version of agb installs this version's setup skill", async () => {
  const agentbridge = { source: "agentbridge", hash: `sha256:${"0".repeat(64)}` };
  using home = skillHome({ [LOCK]: { version: 1, skills: { agentbridge } } });
  await home.ok("skill", "install");
  assertEquals(await statusesOf(home), { agentbridge: "pinned" });
});
