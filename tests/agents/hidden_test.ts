// A skill that a profile hides is not offered by the real agent.

import { assert, assertEquals } from "@std/assert";
import { join } from "@std/path";
import { claude, codex, copilot, gemini, opencode, pi } from "./support/agents.ts";
import { createSandbox, runOffline, sync, writeInHome } from "./support/sandbox.ts";
import { AGB } from "./support/through_agb.ts";

/** Each folder with the name in its front matter. */
const SKILLS = { "skill-shown": "skill-shown", "skill-hidden": "skill-hidden", "skill-folder": "skill-title" };
const HIDING = { skills: { "skill-hidden": { hidden: true }, "skill-folder": { hidden: true } } };

function writeSkills(sandbox, root) {
  return Object.fromEntries(
    Object.entries(SKILLS).map(([folder, name]) => {
      writeInHome(sandbox, `${root}/${folder}/SKILL.md`, `---\nname: ${name}\ndescription: Fine.\n---\nGo.\n`);
      return [folder, { path: `~/${root}/${folder}` }];
    }),
  );
}

async function offeredBy(agent, sandbox) {
  const { seen, output } = await agent.prompt(sandbox);
  const prompt = seen.flatMap(({ body }) => body ?? []).join("\n");
  assert(prompt, output);
  return Object.keys(SKILLS).filter((folder) => prompt.includes(folder) || prompt.includes(SKILLS[folder]));
}

async function hiddenAccordingToDoctor(sandbox) {
  const { findings } = JSON.parse((await runOffline(sandbox, [...AGB, "doctor", "--json"])).output);
  const hidden = findings.filter(({ code }) => code === "hidden-skill");
  return [...Map.groupBy(hidden, ({ name }) => name)]
    .map(([name, alike]) => [name, ...alike.flatMap(({ targets }) => targets)]);
}

Deno.test("of two Codex accounts that share ~/.agents/skills, only the other one offers a hidden skill", async () => {
  using sandbox = createSandbox();
  const profile = {
    targets: ["cx", "work"],
    skills: writeSkills(sandbox, ".agents/skills"),
    overrides: { work: HIDING },
  };
  await sync(sandbox, profile, { work: { agent: "codex", home: "~/.codex-work" } });
  assertEquals(await offeredBy(codex, sandbox), Object.keys(SKILLS));
  sandbox.env.CODEX_HOME = join(sandbox.home, ".codex-work");
  assertEquals(await offeredBy(codex, sandbox), ["skill-shown"]);
});

Deno.test("hiding works in every agent that has a switch", async (test) => {
  const agents = [claude, codex, opencode, pi, gemini, copilot];
  const targets = agents.map(({ target }) => target);
  using sandbox = createSandbox();
  const overrides = Object.fromEntries(targets.map((target) => [target, HIDING]));
  await sync(sandbox, { targets, skills: writeSkills(sandbox, "library"), overrides });
  assertEquals(await hiddenAccordingToDoctor(sandbox), [["skill-folder", ...targets], ["skill-hidden", ...targets]]);
  for (const agent of agents) {
    await test.step(agent.name, async () => assertEquals(await offeredBy(agent, sandbox), ["skill-shown"]));
  }
});

Deno.test("the doctor knows the switches that name a skill by its path", async () => {
  using sandbox = createSandbox();
  writeSkills(sandbox, ".codex/skills");
  writeSkills(sandbox, ".pi/agent/skills");
  const fileOf = (home, folder) => join(sandbox.home, home, "skills", folder, "SKILL.md");
  const switches = Object.keys(HIDING.skills).map((folder) =>
    `[[skills.config]]\npath = "${fileOf(".codex", folder)}"\nenabled = false\n`
  );
  writeInHome(sandbox, ".codex/config.toml", switches.join(""));
  const skills = ["-skills/skill-hidden", "-skills/skill-folder/SKILL.md", `-${fileOf(".pi/agent", "skill-shown")}`];
  writeInHome(sandbox, ".pi/agent/settings.json", { skills });
  assertEquals(await hiddenAccordingToDoctor(sandbox), [
    ["skill-folder", "cx", "pi"],
    ["skill-hidden", "cx", "pi"],
    ["skill-shown", "pi"],
  ]);
  assertEquals([await offeredBy(codex, sandbox), await offeredBy(pi, sandbox)], [["skill-shown"], []]);
});

Deno.test("an OpenCode account keeps a skill that is hidden for the default one, if its rules allow it", async () => {
  using sandbox = createSandbox();
  const profile = { targets: ["oc", "work"], skills: writeSkills(sandbox, "library"), overrides: { oc: HIDING } };
  const accounts = { work: { agent: "opencode", home: "~/work" } };
  writeInHome(sandbox, ".config/opencode/opencode.json", { permission: { skill: { "*": "allow", "*-title": "ask" } } });
  await sync(sandbox, profile, accounts);
  assertEquals(await offeredBy(opencode, sandbox), ["skill-shown"]);
  sandbox.env.OPENCODE_CONFIG_DIR = join(sandbox.home, "work");
  assertEquals(await offeredBy(opencode, sandbox), Object.keys(SKILLS));

  // The account's `*` takes the place of the default one's, before agb's switches.
  const file = join(sandbox.home, "work/opencode.json");
  const config = JSON.parse(Deno.readTextFileSync(file));
  config.permission.skill["*"] = "deny";
  Deno.writeTextFileSync(file, JSON.stringify(config));
  delete sandbox.env.OPENCODE_CONFIG_DIR;
  await sync(sandbox, profile, accounts);
  sandbox.env.OPENCODE_CONFIG_DIR = join(sandbox.home, "work");
  assertEquals(await offeredBy(opencode, sandbox), ["skill-folder"]);
});
