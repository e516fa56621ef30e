import { assert, assertEquals, assertStringIncludes } from "@std/assert";
import { readConfig } from "../../core/formats/read.ts";
import { ALL, Home, skillText } from "../support/home.ts";

const SETTINGS = {
  ".claude/settings.json": '{\n  "skillOverrides": {\n    "mine": "off"\n  }\n}\n',
  ".codex/config.toml": '# mine\n[[skills.config]]\nname = "mine"\nenabled = false\n',
  ".config/opencode/opencode.json": '{ "permission": { "skill": { "*": "allow" } } }',
  ".pi/agent/settings.json": '{ "skills": ["~/more"] }',
};

function hide(home, targets, names = ["a", "b"]) {
  const skills = Object.fromEntries(names.map((name) => [name, { hidden: true }]));
  home.profile({
    skills: { a: { path: "~/a" }, b: { path: "~/b" } },
    overrides: Object.fromEntries(targets.map((target) => [target, { skills }])),
  });
}

function withSkills(files) {
  return new Home({ "a/SKILL.md": skillText("a"), "b/SKILL.md": skillText("titled"), ...files });
}

Deno.test("hiding sets each agent's own switch, and showing again gives back the files", async () => {
  using home = withSkills(SETTINGS);
  hide(home, ALL);
  assert((await home.sync()).warnings.some((warning) => warning.startsWith("ag has no switch")));
  assertEquals(home.json(".claude/settings.json").skillOverrides, { mine: "off", a: "off", b: "off" });
  assertEquals(readConfig(home.read(".codex/config.toml"), "toml", "").skills.config.map(({ name }) => name), [
    "mine",
    "a",
    "titled",
  ]);
  assertEquals(home.json(".config/opencode/opencode.json").permission.skill, {
    "*": "allow",
    "a": "deny",
    "titled": "deny",
  });
  assertEquals(home.json(".pi/agent/settings.json").skills, ["~/more", "!a", "!b"]);
  assert(home.exists(".agents/skills/a/SKILL.md"));

  home.write("b/SKILL.md", skillText("renamed"));
  await home.sync();
  assertEquals(Object.keys(home.json(".config/opencode/opencode.json").permission.skill), ["*", "a", "renamed"]);
  hide(home, []);
  assertEquals((await home.sync()).status["cx a"], "update");
  for (const [path, text] of Object.entries(SETTINGS)) assertEquals(home.read(path), text);
});

Deno.test("a switch that the user set is theirs, and another setting is a conflict", async () => {
  using home = withSkills({
    ".pi/agent/settings.json": { skills: ["!a"] },
    ".claude/settings.json": { skillOverrides: { a: "on" } },
  });
  hide(home, ["pi", "cc"], ["a"]);
  await home.writesNothing(2, "sync");
  await home.ok("resolve", "a", "--keep", "library");
  await home.sync();
  hide(home, []);
  await home.sync();
  assertEquals([home.json(".pi/agent/settings.json").skills, home.json(".claude/settings.json").skillOverrides], [[
    "!a",
  ], {}]);
});

Deno.test("the conflict over a shared folder points to hiding", async () => {
  using home = withSkills();
  home.profile({ skills: { a: { path: "~/a" } }, overrides: { cx: { skills: { a: { enabled: false } } } } });
  assertStringIncludes((await home.writesNothing(2, "sync")).out, '"hidden": true');
});
