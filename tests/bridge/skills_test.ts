import { assert, assertEquals, assertMatch, assertThrows } from "@std/assert";
import { dynamicSkillTools, listsAlike } from "../../core/bridge/skills/mod.ts";
import { Failure } from "../../core/model/problem.ts";
import { Home, SHARED, skillText } from "../support/home.ts";
import { MANAGED, PROJECT, skillsIn, USER } from "./skills_support.ts";

const column = ({ skills }, key) => Object.fromEntries(skills.map((row) => [row.name, row[key]]));

Deno.test("a skill comes from the first place that has its name", () => {
  using home = new Home();
  const places = [PROJECT, MANAGED, "named", `${SHARED}/skills`, USER];
  const names = ["a", "b", "c", "d", "e"];
  places.forEach((place, rank) => names.slice(0, rank + 1).forEach((name) => home.skill(`${place}/${name}`, place)));
  const named = new Map(names.slice(0, 3).map((name) => [name, home.path("named", name)]));
  const skills = skillsIn(home, { named, shared: home.path(SHARED, "skills") });
  assertEquals(names.map((name) => skills.activate(name).content), names.map((name, i) => skillText(name, places[i])));
  assertEquals(Object.values(column(skills.list(), "source")), ["project", "managed", "managed", "managed", "global"]);
  assertEquals(skillsIn(home, { enabled: false }).list(), { sources: [], skills: [], warnings: [] });
});

Deno.test("only an absolute XDG_CONFIG_HOME moves the user's skills", () => {
  using home = new Home();
  home.skill(`${USER}/usual`);
  home.skill("xdg/agents/skills/moved");
  for (const [value, name] of [[home.path("xdg"), "moved"], ["xdg", "usual"], ["", "usual"]]) {
    home.vars.XDG_CONFIG_HOME = value;
    assertEquals([...skillsIn(home).catalogue.skills.keys()], [name]);
  }
});

Deno.test("activating a skill gives its row, its text and its files", () => {
  using home = new Home({
    [`${MANAGED}/a/docs/é.md`]: "é\n",
    [`${MANAGED}/a/run.sh`]: "",
    [`${MANAGED}/a/.git/x`]: "",
  });
  home.skill(`${MANAGED}/a`);
  const skills = skillsIn(home);
  const row = {
    name: "a",
    source: "managed",
    source_path: home.path(MANAGED),
    entry_path: home.path(MANAGED, "a/SKILL.md"),
    description: "About a.",
    related_files: ["run.sh", "docs/é.md"],
  };
  assertEquals(skills.list().skills, [row]);
  assertEquals(skills.activate("a"), { ...row, content: skillText("a"), bytes: skillText("a").length });
  assertEquals(skills.read("a", "docs/é.md"), {
    name: "a",
    source: "managed",
    path: "docs/é.md",
    content: "é\n",
    bytes: 3,
  });
  assertThrows(() => skills.activate("../a"), Failure, "list_agent_skills");
  assertThrows(() => skills.read("a", 1), Failure, '"path" must be given');
});

Deno.test("without a description, the first sentence stands in", () => {
  const cases = {
    plain: ["# Title\n\nCheck v1.2 first, e.g. by\nhand. Then go on.\n", "Check v1.2 first, e.g. by hand."],
    underlined: ["Title\n=====\n<!-- no -->\n```sh\nno\n```\n\n- Yes! No.\n", "Yes!"],
    windows: ["\uFEFF---\r\nname: windows\r\n---\r\nNo full stop\r\n", "No full stop"],
    broken: ["---\ndescription: [\n---\n先读。再写。\n", "先读。"],
    titled: ["# Only a title\n", "Only a title"],
    empty: ["", "empty"],
    long: ["x".repeat(5000), `${"x".repeat(299)}…`],
  };
  using home = new Home();
  for (const [name, [text]] of Object.entries(cases)) home.write(`${USER}/${name}/SKILL.md`, text);
  const found = column(skillsIn(home).list(), "description");
  for (const [name, [, description]] of Object.entries(cases)) assertEquals(found[name], description);
});

Deno.test("linked skills work and are watched where they really are", () => {
  using home = new Home({ "kept/a/notes.md": "Notes", "kept/b.md": skillText("b") });
  home.skill("kept/a");
  home.link(`${PROJECT}/a`, home.path("kept/a"));
  home.link(`${USER}/b/SKILL.md`, home.path("kept/b.md"));
  home.link(`${USER}/README.md`, home.path("kept/b.md"));
  const { catalogue, read, activate } = skillsIn(home);
  assertEquals([read("a", "notes.md").content, activate("b").content], ["Notes", skillText("b")]);
  assertEquals(catalogue.warnings, []);
  for (const path of [PROJECT, MANAGED, USER, "kept/a/SKILL.md", "kept/b.md"]) {
    assert(catalogue.watched.includes(home.path(path)), path);
  }
});

Deno.test("nothing outside a skill is listed or read", () => {
  using home = new Home({ "private/key": "Private.", [`${PROJECT}/a/docs/in.md`]: "In", [`${PROJECT}/ab/x`]: "x" });
  for (const name of ["a", "ab"]) home.skill(`${PROJECT}/${name}`);
  const links = { file: home.path("private/key"), folder: home.path("private"), twin: "../ab/x", inner: "docs/in.md" };
  for (const [name, target] of Object.entries(links)) home.link(`${PROJECT}/a/${name}`, target);
  home.link(`${PROJECT}/a/docs/up`, "..");
  home.link(`${PROJECT}/thief/SKILL.md`, home.path("private/key"));
  const { catalogue, list, read, activate } = skillsIn(home);
  assert(!catalogue.watched.includes(home.path("private/key")));
  assertEquals(column(list(), "related_files"), { a: ["inner", "docs/in.md"], ab: ["x"] });
  assertMatch(list().warnings.join(), /thief.SKILL\.md: it links to a place outside/);
  assertEquals(read("a", "inner").content, "In");
  for (const path of ["file", "folder/key", "folder/absent", "twin"]) {
    assertThrows(() => read("a", path), Failure, "outside the skill");
  }
  for (const path of ["../ab/x", "docs/../../ab/x", "..\\ab\\x", home.path("private/key"), "C:key", "a\0b"]) {
    assertThrows(() => read("a", path), Failure, "must be relative");
  }

  home.remove(`${PROJECT}/a/SKILL.md`);
  home.link(`${PROJECT}/a/SKILL.md`, home.path("private/key"));
  assertThrows(() => activate("a"), Failure, "outside the skill");
});

Deno.test("a file that cannot be given as text is refused with the reason", () => {
  using home = new Home({
    [`${USER}/a/d/logo.png`]: new Uint8Array([137, 0, 1]),
    [`${USER}/a/big`]: "x".repeat(2 ** 20 + 1),
  });
  home.skill(`${USER}/a`);
  const reasons = { "d/logo.png": "binary file of 3 bytes", big: "limit of 1 MB", d: "not a file", no: "no such file" };
  for (const [path, reason] of Object.entries(reasons)) {
    assertThrows(() => skillsIn(home).read("a", path), Failure, reason);
  }
});

Deno.test("a skill that cannot be read is a warning, and the next of its name is used", () => {
  using home = new Home({
    [MANAGED]: "a file where the folder should be",
    [`${PROJECT}/a/SKILL.md`]: new Uint8Array([255]),
    [`${PROJECT}/bare/notes.md`]: "",
    [`${PROJECT}/.hidden/SKILL.md`]: "Hidden.",
  });
  home.link(`${PROJECT}/dangling`, "absent");
  home.link(`${PROJECT}/loop`, "loop");
  home.skill(`${USER}/a`);
  const listed = skillsIn(home).list();
  assertEquals(column(listed, "source"), { a: "global" });
  const culprits = [`${PROJECT}/a`, `${PROJECT}/bare`, `${PROJECT}/dangling`, `${PROJECT}/loop`, MANAGED];
  assertEquals(listed.warnings.map((text, i) => text.startsWith(home.path(culprits[i]))), culprits.map(() => true));
});

Deno.test("a long list of files is cut short and says so", () => {
  using home = new Home();
  home.skill(`${USER}/a`);
  for (let index = 0; index < 1000; index++) home.write(`${USER}/a/${index % 10}/${index}`, "");
  const { list, activate, ask } = skillsIn(home);
  const shape = (row) => [row.related_files.length, row.related_files_truncated];
  assertEquals([shape(list().skills[0]), shape(activate("a"))], [[50, true], [1000, undefined]]);
  assertEquals(ask("skills/list").skills[0].resources, "dynamic");
});

Deno.test("every skill has a tool with a short name of its own", () => {
  using home = new Home();
  const names = ["Code-Review", "a-b", "a.b", "x".repeat(90)];
  for (const name of names) home.skill(`${USER}/${name}`);
  const tools = dynamicSkillTools(skillsIn(home).catalogue);
  assertEquals(tools.map((tool) => tool.run({}).name), names);
  assertEquals(tools[0].definition.name, "activate_skill__code_review");
  assertEquals(new Set(tools.map(({ definition }) => definition.name)).size, names.length);
  for (const { definition } of tools) assertMatch(definition.name, /^\w{1,64}$/);
});

Deno.test("the lists change with a skill's name or description, but not with its body", () => {
  using home = new Home();
  home.skill(`${USER}/a`);
  const before = skillsIn(home);
  const isAlike = () => listsAlike(before.catalogue, skillsIn(home).catalogue);
  home.skill(`${USER}/a`, "Another body.");
  assertEquals([isAlike(), before.activate("a").content], [true, skillText("a", "Another body.")]);
  home.write(`${USER}/a/SKILL.md`, "Another description.");
  assertEquals(isAlike(), false);
  home.skill(`${USER}/a`);
  home.skill(`${USER}/b`);
  assertEquals(isAlike(), false);
});
