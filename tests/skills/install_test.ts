import { assert, assertEquals, assertMatch } from "@std/assert";
import { DELIMITER } from "@std/path";
import { skillText, until } from "../support/home.ts";
import { COPIES, leavesAlone, LOCK, pinsOf, refused, skillHome, SKILLS, statusesOf, Upstream } from "./support.ts";

const isWindows = Deno.build.os === "windows";

async function lockFor(upstream) {
  using home = skillHome();
  await home.ok("skill", "add", upstream.url, "--all");
  return home.read(LOCK);
}

Deno.test("a second home gets the same bytes after the repository has moved on, whatever its git would do", async () => {
  const files = {
    "SKILL.md": skillText("review"),
    "mixed.txt": "one\r\ntwo\n$Id$\n",
    "é ü.bin": new Uint8Array([0, 255, 10, 13, 200]),
    "run.sh": "echo hi\n",
  };
  using upstream = new Upstream(Object.fromEntries(Object.entries(files).map(([path, text]) => [`s/${path}`, text])));
  if (!isWindows) Deno.chmodSync(upstream.path("s/run.sh"), 0o755);
  upstream.write(".gitattributes", "*.md text eol=crlf filter=mark\n*.txt ident export-ignore\n");
  upstream.commit();
  const bytesIn = (home, dir) => Object.keys(files).map((file) => Deno.readFileSync(home.path(dir, file)));
  const expected = bytesIn(upstream, "s");
  const lock = await lockFor(upstream);
  upstream.commit({ "s/SKILL.md": skillText("review", "Later.") });

  // The old protocol hands out only the commits that refs point to.
  for (const protocol of [2, 0]) {
    using home = skillHome({ [LOCK]: lock });
    home.write("hooks/reference-transaction", `#!/bin/sh\ntouch "$HOME/ran"\n`);
    if (!isWindows) Deno.chmodSync(home.path("hooks/reference-transaction"), 0o755);
    home.write(
      ".gitconfig",
      `[protocol]\nversion = ${protocol}\n[core]\nautocrlf = true\nhooksPath = ~/hooks\n[filter "mark"]\nsmudge = touch ~/ran\n`,
    );
    home.vars.GIT_OBJECT_DIRECTORY = home.path("stray");
    assertEquals(await statusesOf(home), { review: "missing" });
    await home.ok("skill", "install");
    for (const dir of [SKILLS, ".claude/skills", COPIES]) {
      assertEquals(bytesIn(home, `${dir}/review`), expected);
      assert(isWindows || home.lstat(`${dir}/review/run.sh`).mode & 0o100);
    }
    assertEquals([home.read(LOCK), home.exists("ran"), home.exists("stray")], [lock, false, false]);
    // Without git, nothing can be downloading.
    delete home.vars.PATH;
    await leavesAlone(home, 0, "install");
    await home.sync();
  }
});

Deno.test("a changed hash, a lost commit, an unreachable repository or no git changes nothing", async () => {
  using upstream = new Upstream();
  const lock = await lockFor(upstream);
  using home = skillHome({ [LOCK]: lock });
  for (
    const [change, message] of [
      [{ hash: `sha256:${"0".repeat(64)}` }, /lock.json:\d+:\d+: skills.review.hash does not match/],
      [{ commit: "1".repeat(40) }, /"review".*no longer has the pinned commit[^]*agb skill update review/],
      [{ source: `${upstream.url}/gone` }, /"review".*git cannot read it/],
      [{ path: "skills/moved" }, /"skills\/moved" has no SKILL.md/],
    ]
  ) {
    home.write(LOCK, lock);
    home.editJson(LOCK, ({ skills }) => Object.assign(skills.review, change));
    assertMatch(await refused(home, "install"), message);
  }
  delete home.vars.PATH;
  assertMatch(await refused(home, "install"), /git is not on PATH/);
  await home.sync();
  assertEquals(await statusesOf(home), { lint: "missing", review: "missing" });
});

Deno.test(
  "a kill during the download changes nothing, and only then is its folder swept",
  { ignore: isWindows },
  async () => {
    using upstream = new Upstream();
    using home = skillHome({ [LOCK]: await lockFor(upstream) });
    // This git says whether it may prompt, and waits until agb has gone.
    home.write(
      "bin/git",
      `#!/bin/sh\necho "$GIT_TERMINAL_PROMPT" >"$TMPDIR/prompt"\nwhile echo >&2; do sleep 0.1; done\n`,
    );
    Deno.chmodSync(home.path("bin/git"), 0o755);
    const before = home.snapshot({ skip: /^tmp/ });
    const downloads = () => [...Deno.readDirSync(home.path("tmp"))].filter(({ isDirectory }) => isDirectory).length;
    const env = { ...home.childEnv(), PATH: home.path("bin") + DELIMITER + home.vars.PATH };
    const child = home.command(["skill", "install"], { env }).spawn();
    await until(() => home.lstat("tmp/prompt")?.size, "the download to start");
    await home.ok("skill", "install", "--dry-run");
    child.kill("SIGKILL");
    assertMatch(new TextDecoder().decode((await child.output()).stderr), /^Downloading file:/);
    assertEquals([home.snapshot({ skip: /^tmp/ }), home.read("tmp/prompt"), downloads()], [before, "0\n", 1]);
    await home.ok("skill", "install");
    assertEquals([await statusesOf(home), downloads()], [{ lint: "pinned", review: "pinned" }, 0]);
  },
);

Deno.test("a lockfile keeps its comments, byte order mark and line ends, and a newer one is refused", async () => {
  using upstream = new Upstream();
  const plain = `\uFEFF${(await lockFor(upstream)).replaceAll("\n", "\r\n")}`;
  using home = skillHome({ [LOCK]: plain });
  await home.ok("skill", "remove", "lint");
  await home.ok("skill", "add", upstream.url, "--skill", "lint");
  assertEquals(home.read(LOCK), plain);

  const commented = plain.replace('"review"', '// Ours.\r\n    "review"');
  home.write(LOCK, commented);
  const commit = upstream.commit();
  await home.ok("skill", "install");
  await home.ok("skill", "update");
  assertEquals(home.read(LOCK), commented.replaceAll(upstream.first, commit));
  assertEquals(pinsOf(home).review.commit, commit);

  home.write(LOCK, { version: 2, packs: [] });
  assertMatch(await refused(home, "add", "agentbridge"), /version is 2[^]*Upgrade agb/);
  home.write(LOCK, plain.slice(0, 80));
  assertMatch(await refused(home, "remove", "lint"), /skills.lock.json:\d+:\d+/);
});
