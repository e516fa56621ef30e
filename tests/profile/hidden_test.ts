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

const [DEFAULT, WORK] = [".config/opencode/opencode.json", "work/opencode.json"];

function hideIn(home, targets, profiles) {
  const overrides = Object.fromEntries(targets.map((target) => [target, { skills: { b: { hidden: true } } }]));
  home.profile({ targets: ["oc", "work"], skills: { b: { path: "~/b" } }, overrides }, {
    accounts: { work: { agent: "opencode", home: "~/work" } },
    setup: { profiles },
  });
}

const settingIn = (home, path = WORK) => home.exists(path) ? home.json(path).permission?.skill?.titled : undefined;

Deno.test("an OpenCode account keeps what is hidden for the default one, by a switch that goes again", async () => {
  using home = withSkills({ [WORK]: '{\n  "theme": "x"\n}\n' });
  hideIn(home, []);
  await home.sync();
  const before = home.read(WORK);
  for (const [targets, setting] of [[["oc"], "allow"], [["oc", "work"], "deny"], [["oc"], "allow"], [[]]]) {
    hideIn(home, targets);
    assertEquals((await home.sync()).status["work b"], "update");
    assertEquals(settingIn(home), setting);
  }
  assertEquals(home.read(WORK), before);
  await home.ok("undo");
  assertEquals([settingIn(home, DEFAULT), settingIn(home)], ["deny", "allow"]);
});

Deno.test("that switch gives the account only what the user's rules would have", async () => {
  const skill = (rules) => ({ permission: { skill: rules } });
  const cases = [
    [skill({ "*": "ask" }), {}, "ask"],
    [skill({ "*": "deny", "tit?e*": "ask" }), {}, "ask"],
    [skill({ "t.*": "deny" }), {}, "allow"],
    [{ permission: { "*": "ask" } }, {}, "ask"],
    [skill({ "*": "allow" }), skill({ "*": "ask" }), "ask"],
    [skill({ "*": "allow" }), skill({ "*": "deny" })],
    [skill({ "*": "deny" }), {}],
    [skill({ titled: "deny" }), {}],
    [{}, { tools: { skill: false } }],
    // These override the default account's switch by themselves.
    [{}, skill({ "*": "ask" })],
    [{}, skill("allow")],
    [{}, { permission: "ask" }],
  ];
  for (const [lower, upper, setting] of cases) {
    using home = withSkills({ [DEFAULT]: lower, [WORK]: upper });
    hideIn(home, ["oc"]);
    await home.sync();
    assertEquals(settingIn(home), setting, JSON.stringify([lower, upper]));
  }
});

Deno.test("that switch follows the rules and the skill's name, until the user changes it", async () => {
  using home = withSkills({ [DEFAULT]: { permission: { skill: { "*": "allow" } } } });
  hideIn(home, ["oc"]);
  await home.sync();
  for (const [rule, setting] of [["ask", "ask"], ["deny"], ["allow", "allow"]]) {
    home.editJson(DEFAULT, ({ permission }) => permission.skill["*"] = rule);
    await home.sync();
    assertEquals(settingIn(home), setting);
  }
  home.write("b/SKILL.md", skillText("renamed"));
  await home.sync();
  assertEquals(home.json(WORK).permission.skill, { renamed: "allow" });
  home.editJson(WORK, ({ permission }) => permission.skill.renamed = "ask");
  await home.sync();
  hideIn(home, []);
  await home.sync();
  assertEquals(home.json(WORK).permission.skill, { renamed: "ask" });
});

Deno.test("an account gets that switch when it is synced alone, or by another profile", async () => {
  for (const args of [["--profile", "main", "--target", "work"], ["--profile", "other"]]) {
    using home = withSkills();
    for (const [targets, setting] of [[["oc"], "allow"], [[]]]) {
      hideIn(home, targets, { other: { targets: ["work"] } });
      await home.sync("--profile", "main", "--target", "oc");
      await home.sync(...args);
      assertEquals(settingIn(home), setting);
    }
  }
});

Deno.test("a plan warns when no switch can give the skill back", async () => {
  using home = withSkills({ [WORK]: { permission: { "*": "deny", skill: { "*": "allow" } } } });
  hideIn(home, ["oc"]);
  assert((await home.sync()).warnings.some((warning) => warning.includes("is hidden here too")));
});
