import { assertEquals, assertThrows } from "@std/assert";
import { readSkillDocument } from "../../core/formats/front_matter.ts";
import { Failure } from "../../core/model/problem.ts";
import { Home, skillText } from "../support/home.ts";
import { PROJECT, skillsIn, USER } from "./skills_support.ts";

Deno.test("every file of a listed skill is served with the digest and size that the list gives", async () => {
  using home = new Home({
    [`${USER}/good/SKILL.md`]: skillText("good"),
    [`${USER}/good/a b/100%.png`]: new Uint8Array([137, 0, 255]),
    [`${USER}/my-skill/SKILL.md`]: "---\nname: other\ndescription: One: two\n---\nBody\n",
    [`${USER}/My Skill/SKILL.md`]: "# Plain\n\nNo front matter.\n",
    [`${USER}/dated/SKILL.md`]: "---\nname: dated\ndescription: D\nmetadata:\n  since: 2024-01-02\n---\n",
    [`${USER}/endless/SKILL.md`]: "---\nname: endless\ndescription: E\nloop: &a [*a]\n---\n",
    [`${USER}/日本/SKILL.md`]: "Text.",
  });
  const { ask } = skillsIn(home);
  const { skills } = ask("skills/list");
  assertEquals(new Set(skills.map(({ uri }) => uri)).size, 6);
  for (const skill of skills) {
    assertEquals(ask("skills/get", { uri: skill.uri }), { skill });
    assertEquals(/^skill:\/\/([a-z0-9]+(?:-[a-z0-9]+)*)\/SKILL\.md$/.exec(skill.uri)[1], skill.frontmatter.name);
    const { fields, flaws } = readSkillDocument(ask("resources/read", { uri: skill.uri }).contents[0].text);
    assertEquals([fields, flaws], [skill.frontmatter, []]);
    for (const { uri, digest, size } of skill.resources) {
      const [{ text, blob }] = ask("resources/read", { uri }).contents;
      const bytes = blob ? Uint8Array.fromBase64(blob) : new TextEncoder().encode(text);
      const sum = new Uint8Array(await crypto.subtle.digest("SHA-256", bytes)).toHex();
      assertEquals([digest, size], [`sha256:${sum}`, bytes.length]);
    }
  }
  assertEquals(ask("resources/read", { uri: "skill://good/SKILL.md" }).contents[0].text, skillText("good"));
  assertEquals(ask("resources/directory/read", { uri: "skill://good" }).resources, [
    { uri: "skill://good/SKILL.md", name: "SKILL.md", mimeType: "text/markdown" },
    { uri: "skill://good/a%20b", name: "a b", mimeType: "inode/directory" },
  ]);
});

Deno.test("the pages of a long list hold each skill once", () => {
  using home = new Home();
  const names = Array.from({ length: 120 }, (_, index) => `s${index}`).sort();
  for (const name of names) home.skill(`${USER}/${name}`);
  const { ask } = skillsIn(home);
  const pages = [ask("skills/list")];
  while (pages.at(-1).nextCursor) pages.push(ask("skills/list", { cursor: pages.at(-1).nextCursor }));
  assertEquals(pages.map(({ skills }) => skills.length), [50, 50, 20]);
  assertEquals(pages.flatMap(({ skills }) => skills.map(({ frontmatter }) => frontmatter.name)), names);
  assertThrows(() => ask("skills/list", { cursor: "invented" }), Failure, "cursor");
});

Deno.test("an address that leads out of a skill, or to nothing, is refused", () => {
  using home = new Home({ [`${PROJECT}/key`]: "Private." });
  home.skill(`${PROJECT}/a`);
  home.link(`${PROJECT}/a/out`, "..");
  const { ask } = skillsIn(home);
  const paths = ["..", "../key", "%2E%2E%2Fkey", "out", "out/key", `/${home.path(PROJECT, "key")}`, "%", "absent"];
  for (const uri of [...paths.map((path) => `skill://a/${path}`), "skill://b/SKILL.md", "a", 1, undefined]) {
    for (const method of ["resources/read", "resources/directory/read", "skills/get"]) {
      assertThrows(() => ask(method, { uri }), Failure);
    }
  }
});
