import { assertEquals, assertStringIncludes } from "@std/assert";
import { Home, MANIFEST, SHARED, skillText, until } from "../support/home.ts";
import { MANAGED, PROJECT, USER } from "./skills_support.ts";
import { connect } from "./support/bridge.ts";

const skillTools = async (client) =>
  (await client.tools()).filter(({ name }) => name.startsWith("activate_skill__")).map(({ description }) =>
    description
  );

for (const era of ["legacy", "modern"]) {
  Deno.test(`a ${era} client gets the skills of the project, the profile and the user`, async () => {
    using home = new Home({ [`${PROJECT}/a/notes.md`]: "Notes" });
    for (const folder of [`${PROJECT}/a`, `${MANAGED}/b`, "named/c", `${SHARED}/skills/d`, `${USER}/e`]) {
      home.skill(folder);
    }
    home.profile({ shared: "shared", skills: { c: { path: "~/named/c" } } });
    await using client = await connect(home, ["--workdir", "app", "--profile", "main"], { era });
    assertEquals(client.greeting.capabilities.extensions, {
      "io.modelcontextprotocol/skills": { directoryRead: true },
    });
    assertEquals((await client.fields("agent_config_status")).skills.count, 5);
    assertEquals((await client.fields("activate_skill__c")).content, skillText("c"));
    assertEquals((await client.fields("read_agent_skill_file", { name: "a", path: "notes.md" })).content, "Notes");
    assertEquals((await client.call("read_agent_skill_file", { name: "a", path: "../x" })).isError, true);
    const { skills } = await client.request("skills/list");
    assertEquals(skills.map(({ frontmatter }) => frontmatter.name), ["a", "b", "c", "d", "e"]);
    assertEquals((await client.send("skills/get", { uri: "skill://f/SKILL.md" })).error.code, -32602);
  });
}

Deno.test("a running bridge announces a new skill, an edit behind a link, and skills being switched off", async () => {
  using home = new Home({ [MANIFEST]: { version: 1 }, "kept/a/SKILL.md": "First." });
  await using client = await connect(home, []);
  assertEquals(await skillTools(client), []);
  await client.hearAfter("tools/list_changed", () => home.link(".agents/skills/a", home.path("kept/a")));
  await client.hearAfter("resources/list_changed", () => home.write("kept/a/SKILL.md", "Second."));
  assertStringIncludes((await skillTools(client)).join(), "Second.");
  home.write(MANIFEST, { version: 1, skills: { enabled: false } });
  await until(async () => (await skillTools(client)).length === 0, "the skill to go");
});
