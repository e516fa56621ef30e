import { assert, assertEquals, assertStringIncludes } from "@std/assert";
import { BACKUPS, Home } from "../support/home.ts";

const [ONE, TWO, THREE] = [".claude", "two", "three"].map((dir) => `${dir}/projects/-w-app/memory`);

function share(home, accounts, mode) {
  const claude = (name) => [name, { agent: "claude", home: `~/${name}` }];
  home.profile({ targets: ["cc", "two"], memory: { share: accounts, mode } }, {
    accounts: Object.fromEntries(["two", "three"].map(claude)),
  });
}

function twoMemories(mode) {
  const home = new Home({
    [`${ONE}/MEMORY.md`]: "- [A](a.md) — first\n- [Same](same.md) — ours",
    [`${ONE}/a.md`]: "a",
    [`${ONE}/same.md`]: "same",
    [`${TWO}/MEMORY.md`]: "- [Same](same.md) — ours\n- [B](b.md) — second\n",
    [`${TWO}/b.md`]: "b",
    [`${TWO}/same.md`]: "same",
    "two/projects/-w-only/memory/c.md": "c",
    "two/projects/-w-transcripts/1.jsonl": "",
  });
  share(home, ["cc", "two"], mode);
  return home;
}

const JOINED = "- [A](a.md) — first\n- [Same](same.md) — ours\n- [B](b.md) — second\n";

for (const mode of ["link", "copy"]) {
  Deno.test(`memory is merged, and undo parts it again (${mode})`, async () => {
    using home = twoMemories(mode);
    const before = home.agentFiles();
    await home.sync();
    for (const folder of [ONE, TWO]) {
      assertEquals(["MEMORY.md", "a.md", "b.md"].map((file) => home.read(`${folder}/${file}`)), [JOINED, "a", "b"]);
    }
    assertEquals(home.lstat(TWO).isSymlink, mode === "link");
    assertEquals(home.read(".claude/projects/-w-only/memory/c.md"), "c");
    assert(!home.exists(".claude/projects/-w-transcripts"));
    await home.ok("undo");
    assertEquals(home.agentFiles(), before);
  });

  Deno.test(`files that differ are conflicts that change nothing until one version is kept (${mode})`, async () => {
    using home = twoMemories(mode);
    home.write(`${TWO}/same.md`, "second's");
    home.write(`${TWO}/a.md`, "second's a");
    assertStringIncludes((await home.writesNothing(2, "sync")).out, "agb resolve memory/-w-app/a.md --keep two");
    await home.agb("resolve", "memory/-w-app/a.md", "--keep", "library");
    await home.ok("resolve", "same.md", "--keep", "two");
    await home.sync();
    assertEquals([home.read(`${ONE}/same.md`), home.read(`${TWO}/a.md`)], ["second's", "a"]);
    await home.ok("restore", "a.md");
    assertEquals([home.read(`${ONE}/a.md`), home.read(`${TWO}/a.md`)], ["second's a", "second's a"]);
  });

  Deno.test(`a joined index keeps every line, and warns of those that will not load (${mode})`, async () => {
    const index = (tag) => Array.from({ length: 120 }, (_, line) => `- [${line}](${tag}${line}.md)\n`).join("");
    using home = new Home({ [`${ONE}/MEMORY.md`]: index("a"), [`${TWO}/MEMORY.md`]: index("b") });
    home.write(".claude.json", { projects: { "/w/app": {} } });
    home.write("two/.claude.json", { projects: { "/w-app": {} } });
    share(home, ["cc", "two"], mode);
    const warnings = (await home.sync()).warnings.join("\n");
    assertEquals(home.read(`${TWO}/MEMORY.md`), index("a") + index("b"));
    assertStringIncludes(warnings, "40 more");
    assertStringIncludes(warnings, "/w/app and /w-app");
  });
}

Deno.test("the merged account's own folder is kept for good, and links outlive the profile's memory", async () => {
  using home = twoMemories();
  await home.sync();
  const kept = Object.entries(home.snapshot()).filter(([path]) => path.startsWith(`${BACKUPS}/memory/-w-app/`));
  assert(kept.some(([path, [text]]) => path.endsWith("MEMORY.md") && text.startsWith("- [Same]")));
  home.profile({ targets: ["cc"] });
  await home.writesNothing(0, "sync", "--prune");
});

Deno.test("reordering the accounts moves the real folder, and never makes a cycle", async () => {
  using home = twoMemories();
  const folders = { cc: ONE, two: TWO, three: THREE };
  for (
    const order of [["cc", "two", "three"], ["three", "cc", "two"], ["two", "three", "cc"], ["cc", "two", "three"]]
  ) {
    share(home, order);
    await home.sync();
    assertEquals(order.map((name) => home.lstat(folders[name]).isSymlink), [false, true, true]);
    for (const folder of Object.values(folders)) assertEquals(home.read(`${folder}/MEMORY.md`), JOINED);
  }
});

Deno.test("with copies, changes spread, deletions are set aside, and a wiped account is refilled", async () => {
  using home = twoMemories();
  await home.sync();
  share(home, ["cc", "two"], "copy");
  await home.sync();
  assert(home.lstat(TWO).isDirectory);
  home.write(`${TWO}/a.md`, "edited");
  home.remove(`${ONE}/b.md`);
  home.edit(`${ONE}/MEMORY.md`, (text) => `${text}- one\n`);
  home.edit(`${TWO}/MEMORY.md`, (text) => `${text}- two\n`);
  await home.sync();
  assertEquals([home.read(`${ONE}/a.md`), home.exists(`${TWO}/b.md`), home.read(`${TWO}/MEMORY.md`)], [
    "edited",
    false,
    `${JOINED}- one\n- two\n`,
  ]);
  await home.ok("restore", "b.md");
  const whole = home.agentFiles();
  for (const folder of [ONE, TWO]) {
    home.remove(folder);
    await home.sync();
    assertEquals(home.agentFiles(), whole);
  }
});
