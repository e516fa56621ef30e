import { assert, assertEquals, assertMatch } from "@std/assert";
import { skillText } from "../support/home.ts";
import { LOCK, pinsOf, redirect, refused, skillHome, SKILLS, Upstream } from "./support.ts";

const needsLinks = { ignore: Deno.build.os === "windows" };

Deno.test("links inside a skill become copies, and any other link is refused", needsLinks, async () => {
  using upstream = new Upstream();
  using home = skillHome();
  upstream.link("skills/review/docs", "notes");
  upstream.link("skills/review/notes/top.md", "../SKILL.md");
  upstream.commit();
  await home.ok("skill", "add", upstream.url, "--skill", "review");
  assert(home.lstat(`${SKILLS}/review/docs`).isDirectory && home.lstat(`${SKILLS}/review/docs/top.md`).isFile);
  assertEquals(home.read(`${SKILLS}/review/docs/top.md`), skillText("review"));

  for (
    const [target, message] of [
      ["../../README.md", /leaves the skill/],
      [upstream.path("README.md"), /leaves the skill/],
      ["docs/../../lint", /leaves the skill/],
      ["nothing", /leads nowhere/],
      ["bad", /in a circle/],
      [".", /in a circle/],
    ]
  ) {
    upstream.link("skills/review/bad", target);
    upstream.commit();
    assertMatch(await refused(home, "update"), message);
    assertMatch(await refused(home, "add", upstream.path("skills/review")), message);
    upstream.remove("skills/review/bad");
  }
});

Deno.test("a submodule is left out, and a file name that is a path on Windows is refused", needsLinks, async () => {
  using upstream = new Upstream();
  using home = skillHome();
  upstream.git("update-index", "--add", "--cacheinfo", `160000,${upstream.first},skills/lint/vendor`);
  upstream.git("commit", "--quiet", "--message=Submodule");
  assertMatch((await home.ok("skill", "add", upstream.url, "--all")).err, /submodule skills\/lint\/vendor is left out/);
  assert(!home.exists(`${SKILLS}/lint/vendor`));
  upstream.commit({ "skills/lint/..\\out.md": "Out.\n" });
  assertMatch(await refused(home, "update"), /is not a safe path/);
});

Deno.test("a name in front matter cannot lead out of the skills folder", async () => {
  using home = skillHome({ "from/plain/SKILL.md": skillText("../../out") });
  await home.ok("skill", "add", "./from");
  assertEquals(Object.keys(pinsOf(home)), ["plain"]);
});

Deno.test("nothing in a lockfile or a source can become an option, a command or an outside path", async () => {
  using home = skillHome();
  // These are refused before git is looked for.
  delete home.vars.PATH;
  const pin = { source: "file:///repo", commit: "a".repeat(40), hash: `sha256:${"a".repeat(64)}` };
  const bad = {
    source: ["--upload-pack=x", "ext::x", "ssh://-oX=y/r", "ssh://-u@host/r", "-x:r", "host:-x", "ftp://host/r"],
    ref: ["--upload-pack=x", "+main", "a:refs/b", "*"],
    path: ["../x", "a/../../x", "/x", "a\\..\\x", "C:x", ".git/hooks"],
    commit: ["--all", "main"],
  };
  for (const [key, values] of Object.entries(bad)) {
    for (const value of values) {
      home.write(LOCK, { version: 1, skills: { x: { ...pin, [key]: value } } });
      assertMatch(await refused(home, "install"), new RegExp(`lock.json:\\d+:\\d+: skills.x.${key} must`), value);
    }
  }
  for (const name of ["../x", "-x", ".x", "a/b", "NUL"]) {
    home.write(LOCK, { version: 1, skills: { [name]: pin } });
    assertMatch(await refused(home, "install"), /must be named with/);
  }
  home.remove(LOCK);
  for (const source of bad.source) assertMatch(await refused(home, "add", "--", source), /neither a folder nor/);
  for (const ref of bad.ref) assertMatch(await refused(home, "add", `o/r#${ref}`), /ref cannot be/);
  assertMatch(await refused(home, "add", "o/r/../x"), /not inside the source/);
  assertMatch(await refused(home, "add", "./nothing"), /no such folder/);
});

Deno.test("a credential in an address is used once, and neither stored nor shown", async () => {
  using upstream = new Upstream();
  using home = skillHome();
  const address = "https://me:hunter2@git.example/r.git";
  redirect(home, upstream, address);
  const texts = [(await home.ok("skill", "add", address, "--all")).text];
  assertEquals(pinsOf(home).lint.source, "https://git.example/r.git");
  texts.push(JSON.stringify(home.snapshot({ skip: /gitconfig/ })));
  for (const other of [`${address}/gone?token=hunter2`, "https://me:hunter2/x@git.example/r", "me:hunter2@host:r"]) {
    texts.push(await refused(home, "add", other));
  }
  home.editJson(LOCK, ({ skills }) => skills.lint.source = address);
  texts.push(await refused(home, "list"));
  assertMatch(texts.at(-1), /without credentials/);
  assertEquals(texts.filter((text) => text.includes("hunter2")), []);
});
