// The doctor's verdict on each kind of skill and instructions file is what the real agent does with it.

import { assert, assertEquals } from "@std/assert";
import { basename, join } from "@std/path";
import { claude, codex, copilot, gemini, opencode, pi } from "./support/agents.ts";
import { createSandbox, runOffline, sync, writeInHome } from "./support/sandbox.ts";
import { AGB } from "./support/through_agb.ts";

const withFields = (...lines) => `---\n${lines.join("\n")}\n---\nGo.\n`;
const skill = (name, description = "Fine.", ...more) =>
  withFields(`name: ${name}`, `description: ${description}`, ...more);

/** By path. No name holds another, so that a search of the prompt finds only its own. */
const SKILLS = {
  "case-plain": skill("case-plain"),
  "case-crlf": skill("case-crlf").replaceAll("\n", "\r\n"),
  "case-bare": "Go.\n",
  "case-nameless": withFields("description: Fine."),
  "case-undescribed": withFields("name: case-undescribed"),
  "case-colon": skill("case-colon", "Use when: testing"),
  "case-symbol": skill("case-symbol", "Fine.", "argument-hint: [file] [line]"),
  "case-broken": skill("case-broken", '"Never closed\n  - [x'),
  "case-bom": `\uFEFF${skill("case-bom")}`,
  "case-long": skill("case-long", "x".repeat(1025)),
  "case-at-limit": skill("case-at-limit", "x".repeat(1024)),
  "group/case-nested": skill("case-nested"),
  ".case-dotted": skill("case-dotted"),
};
const CASES = [
  ...Object.keys(SKILLS).map((path) => basename(path).replace(/^\./, "")),
  ...["case-linked-file", "case-linked-folder", "case-miscased", "case-own-dot"],
];

const OWN_FOLDERS = { cx: ".codex", oc: ".config/opencode", pi: ".pi/agent", gemini: ".gemini", copilot: ".copilot" };
const IN_HOME = [".codex", ".pi/agent"].flatMap((folder) => [`${folder}/AGENTS.md`, `${folder}/AGENTS.override.md`]);
const IN_PROJECT = ["AGENTS.md", "AGENTS.override.md", "CLAUDE.md"];
/** The instructions that each agent would load, were they alone. */
const READS = {
  cc: ["AGENTS.md", "CLAUDE.md"],
  cx: [".codex/AGENTS.md", ".codex/AGENTS.override.md", "AGENTS.md", "AGENTS.override.md"],
  oc: ["AGENTS.md", "CLAUDE.md"],
  pi: [".pi/agent/AGENTS.md", ".pi/agent/AGENTS.override.md", ...IN_PROJECT],
  gemini: [],
  copilot: ["AGENTS.md", "CLAUDE.md"],
};

function furnish(sandbox) {
  const link = (path, target) => Deno.symlinkSync(join(sandbox.home, target), join(sandbox.home, path));
  const write = (path, text) => writeInHome(sandbox, path, text);
  for (const [path, text] of Object.entries(SKILLS)) write(`.agents/skills/${path}/SKILL.md`, text);
  write(".agents/skills/case-miscased/skill.md", skill("case-miscased"));
  write("library/file.md", skill("case-linked-file"));
  write(".agents/skills/case-linked-file/notes.txt", "");
  link(".agents/skills/case-linked-file/SKILL.md", "library/file.md");
  write("library/folder/SKILL.md", skill("case-linked-folder"));
  link(".agents/skills/case-linked-folder", "library/folder");
  write(".claude/settings.json", {});
  link(".claude/skills", ".agents/skills");

  for (const folder of ["left", "right"]) {
    write(`.agents/skills/${folder}/SKILL.md`, skill("titled", `Copy-${folder}.`));
  }
  write(".agents/skills/twice/SKILL.md", skill("twice", "Copy-common."));
  for (const own of Object.values(OWN_FOLDERS)) {
    write(`${own}/skills/twice/SKILL.md`, skill("twice", "Copy-own."));
    write(`${own}/skills/.case-own-dot/SKILL.md`, skill("case-own-dot"));
  }

  for (const path of IN_HOME) write(path, `Start of ${path}.\n`);
  for (const path of IN_PROJECT) writeInHome({ ...sandbox, home: sandbox.project }, path, `Start of ${path}.\n`);
  const overflow = `${"Filler.\n".repeat(4096)}End of the override.\n`;
  Deno.writeTextFileSync(join(sandbox.project, "AGENTS.override.md"), overflow, { append: true });
}

Deno.test("the doctor knows what each real agent loads", async (test) => {
  const agents = [claude, codex, opencode, pi, gemini, copilot];
  using sandbox = createSandbox();
  furnish(sandbox);
  await sync(sandbox, { targets: agents.map(({ target }) => target) });
  const diagnosis = JSON.parse((await runOffline(sandbox, [...AGB, "doctor", "--json"])).output);

  for (const agent of agents) {
    const { seen, output } = await agent.prompt(sandbox);
    const prompt = seen.flatMap(({ body }) => body ?? []).join("\n");
    assert(prompt, output);
    const findings = diagnosis.findings.filter(({ targets }) => targets.includes(agent.target));
    const about = (code, name) => findings.find((finding) => finding.code === code && finding.name === name);
    const names = (code, path) => findings.some((finding) => finding.code === code && finding.places.includes(path));

    await test.step(`${agent.name} skips exactly the skills that the doctor says`, () => {
      const cases = CASES.filter((name) => name !== "case-own-dot" || agent.target in OWN_FOLDERS);
      const skipped = cases.filter((name) => findings.some((finding) => finding.name?.replace(/^\./, "") === name));
      assertEquals(skipped, cases.filter((name) => !prompt.includes(name)));
    });

    await test.step(`${agent.name} settles two skills of one name as the doctor says`, () => {
      // Codex lists paths, and the others descriptions.
      const offers = (description, path) => prompt.includes(description) || prompt.includes(`/${path}/SKILL.md`);
      const titled = about("duplicate-skill", "titled")?.message ?? "each is offered";
      const offered = ["left", "right"].filter((side) => offers(`Copy-${side}`, side));
      assertEquals(offered.length, titled.includes("each is offered") ? 2 : 1);

      const verdict = about("duplicate-skill", "twice")?.message;
      const copies = ["own", "common"].filter((copy) => prompt.includes(`Copy-${copy}`));
      if (verdict?.includes("each is offered")) assertEquals(prompt.match(/\/twice\/SKILL\.md/g).length, 2);
      else if (verdict?.includes("one of them")) assertEquals(copies.length, 1);
      else assertEquals(copies, [!verdict || verdict.includes(".agents") ? "common" : "own"]);
    });

    if (READS[agent.target].length === 0) continue;
    await test.step(`${agent.name} loses exactly the instructions that the doctor says`, () => {
      const pathOf = (file) => join(IN_HOME.includes(file) ? sandbox.home : sandbox.project, file);
      const masked = READS[agent.target].filter((file) => names("instructions-masked", pathOf(file)));
      assertEquals(masked, READS[agent.target].filter((file) => !prompt.includes(`Start of ${file}.`)));
      assertEquals(
        names("instructions-cut", pathOf("AGENTS.override.md")),
        prompt.includes("Start of AGENTS.override.md.") && !prompt.includes("End of the override."),
      );
    });
  }
});
