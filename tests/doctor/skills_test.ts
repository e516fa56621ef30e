import { assertEquals, assertStringIncludes } from "@std/assert";
import { checkLayout } from "../../core/model/contract.ts";
import { skillText } from "../support/home.ts";
import { diagnose, homeWith } from "./support.ts";

const COLON = "---\nname: s\ndescription: use when: testing\n---\n";

Deno.test("a flaw is reported once, at the source, for the agents that reject it", async () => {
  using home = homeWith({ "s/SKILL.md": "No front matter.\n" });
  home.profile({ skills: { s: { path: "~/s" } } });
  await home.sync();
  const { brief, findings } = await diagnose(home);
  assertEquals([brief, findings[0].places], [["fail no-front-matter s cx oc ag pi"], [home.path("s/SKILL.md")]]);
  assertEquals((await diagnose(home, "--target", "cc")).brief, []);
});

Deno.test("a sync names only the profile's agents that would skip a skill", async () => {
  for (const [targets, expected] of [[["cc", "cx"], []], [["cc", "pi", "copilot"], ["Pi, Copilot CLI"]]]) {
    using home = homeWith({ "s/SKILL.md": COLON });
    home.profile({ targets, skills: { s: { path: "~/s" } } });
    const { warnings } = await home.sync();
    assertEquals(warnings.flatMap((warning) => /(.*) will not load/.exec(warning)?.[1] ?? []), expected);
  }
});

Deno.test("a skill that is out of reach is found, unless a link brings it within reach", async () => {
  using home = homeWith({ ".codex/skills/.system/own/SKILL.md": "Built in.\n" });
  for (const folder of [".claude/skills/pack/a", ".claude/skills/pack/b", ".codex/skills/.parked"]) home.skill(folder);
  home.link(".claude/skills/b", "pack/b");
  home.link(".claude/skills/pack/loop", "..");
  home.link(".claude/skills/gone", "nowhere");
  assertEquals((await diagnose(home)).brief, [
    "fail nested a cc",
    "warn dangling-link cc",
    "warn dot-folder .parked cx",
  ]);
});

Deno.test("a skill that an agent merely finds in another's folder only warns", async () => {
  using home = homeWith({ ".agents/skills/s/SKILL.md": COLON, ".pi/agent/settings.json": {} });
  assertEquals((await diagnose(home)).brief, ["warn unquoted-colon s pi"]);
});

Deno.test("two skills of one name are a duplicate when they differ, or when both are offered", async () => {
  using home = homeWith();
  for (const root of [".agents", ".codex", ".pi/agent"]) {
    home.skill(`${root}/skills/same`);
    home.skill(`${root}/skills/differs`, root);
  }
  const { brief, out } = await diagnose(home);
  assertEquals(brief, [
    "warn duplicate-skill differs cx",
    "warn duplicate-skill differs pi",
    "warn duplicate-skill same cx",
  ]);
  assertStringIncludes(out, `only the one in ${home.path(".pi/agent/skills")}`);
});

Deno.test("a hidden skill is reported with whoever hid it", async () => {
  using home = homeWith({
    "s/SKILL.md": skillText("titled"),
    ".claude/settings.json": { skillOverrides: { s: "off" } },
  });
  home.profile({
    targets: ["cc", "cx"],
    skills: { s: { path: "~/s" } },
    overrides: { cx: { skills: { s: { hidden: true } } } },
  });
  await home.sync();
  assertEquals((await diagnose(home)).findings.map(({ targets, message }) => `${targets}: ${message}`), [
    'cc: skill "s" is hidden by the agent\'s own switch',
    'cx: skill "s" is hidden by the profile',
  ]);
});

Deno.test("a project's skills are judged for the agents that look there", async () => {
  using home = homeWith({ "p/.pi/skills/s/SKILL.md": COLON, "p/.claude/skills/t/SKILL.md": "Bare.\n" });
  assertEquals((await diagnose(home, "--project", "p")).brief, [
    "fail no-front-matter t oc",
    "fail unquoted-colon s pi",
  ]);
});

Deno.test("a plugin's malformed rules are refused", () => {
  const skills = { dir: "/s" };
  const servers = { files: ["/f"], format: "json", at: ["a"] };
  const faults = {
    "skills.rejects": { skills: { ...skills, rejects: ["toString"] } },
    "skills.projectDirs": { skills: { ...skills, projectDirs: ["../x"] } },
    "servers.ignoredKeys": { servers: { ...servers, ignoredKeys: "cwd" } },
    "servers.ignoredPlaces": { servers: { ...servers, ignoredPlaces: [null] } },
    "servers.projectsAt": { servers: { ...servers, projectsAt: [7] } },
    "instructionRules": { instructionRules: [{ file: "/i", maxBytes: "32k" }] },
    "absolute": { instructionRules: [{ file: "/i", maskedBy: ["relative"] }] },
  };
  for (const [word, layout] of Object.entries(faults)) assertStringIncludes(checkLayout(layout, {}), word);
});

Deno.test("a switch is read in the agent's other spellings, and a short form is no fault", async () => {
  using home = homeWith({
    ".pi/agent/settings.json": { skills: ["-skills/a"] },
    ".config/opencode/opencode.json": { permission: "allow" },
  });
  for (const folder of [".pi/agent/skills/a", ".codex/skills/b", ".codex/skills/c"]) home.skill(folder);
  const path = JSON.stringify(home.path(".codex/skills/b/SKILL.md"));
  home.write(".codex/config.toml", `[[skills.config]]\npath = ${path}\nenabled = false\n`);
  assertEquals((await diagnose(home)).brief, ["warn hidden-skill a pi", "warn hidden-skill b cx"]);
});

Deno.test("a Unicode line separator in a description does not hide the front matter", async () => {
  using home = homeWith({
    ".agents/skills/s/SKILL.md": "---\nname: s\ndescription: one\u2028two\n---\n",
    ".pi/agent/settings.json": {},
  });
  assertEquals((await diagnose(home)).brief, []);
});
