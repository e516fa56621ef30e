// Installs the package as users do, from a copy of the working tree, under a scratch prefix.

import { assert, assertEquals, assertStringIncludes } from "@std/assert";
import { DELIMITER, dirname, join, toFileUrl } from "@std/path";
import { VERSION } from "../../core/model/version.ts";
import manifest from "../../package.json" with { type: "json" };
import { pack } from "../../scripts/npm/pack.ts";
import { installNode } from "../../scripts/tools.ts";
import { mustRun, run } from "../rigs/support/rigs.ts";
import { Home, ROOT, until } from "../support/home.ts";
import { offline } from "./support/executable.ts";
import { smokeTest } from "./support/smoke.ts";

const NODE = (await mustRun(["node", "--print", "process.execPath"])).trim();

/** Gives the installed command, and an environment in which only Node is on PATH. */
async function install(home, spec) {
  await mustRun(["npm", "install", "--global", "--prefix", home.path("npm"), "--no-audit", spec], {
    cwd: home.dir,
  });
  home.link("node/node", NODE);
  return { agb: home.path("npm/bin/agb"), env: { HOME: home.dir, PATH: home.path("node") } };
}

/** A repository that holds the working tree, uncommitted changes included. */
async function repositoryIn(home) {
  const git = ["git", "--git-dir", home.path("repository.git"), "-c", "user.name=t", "-c", "user.email=t@example.com"];
  await mustRun(["git", "init", "--bare", home.path("repository.git")]);
  await mustRun([...git, "--work-tree", ROOT, "add", "--all"], { cwd: ROOT });
  await mustRun([...git, "--work-tree", ROOT, "commit", "--message", "All"], { cwd: ROOT });
  return `git+${toFileUrl(home.path("repository.git"))}`;
}

Deno.test("the package has agb's version, and the Deno that the tests run on", () => {
  assertEquals(manifest.version, VERSION);
  assertEquals(new Set(Object.values(manifest.optionalDependencies)), new Set([Deno.version.deno]));
});

Deno.test("installed from git, agb syncs and makes a kit", async () => {
  using home = new Home();
  const { agb, env } = await install(home, await repositoryIn(home));
  const options = { cwd: home.dir, clearEnv: true, env: { ...home.childEnv(), ...env } };
  await smokeTest(home, [agb], options.env);
  await mustRun([agb, "kit", "init", "kit"], options);
  await mustRun([home.path("kit/agb"), "mcp", "add", "context7"], options);
});

Deno.test("installed from a plain npm pack of the checkout, agb syncs", async () => {
  using home = new Home();
  await mustRun(["npm", "pack", "--pack-destination", home.dir], { cwd: ROOT });
  const { agb, env } = await install(home, home.path(`agentbridge-${VERSION}.tgz`));
  await smokeTest(home, [agb], { ...home.childEnv(), ...env });
});

Deno.test("installed from the release's tarball", async (t) => {
  using home = new Home();
  const { agb, env } = await install(home, await pack(home.dir));
  const installed = dirname(dirname(dirname(Deno.realPathSync(agb))));

  await t.step("agb syncs with no network and an empty cache", () => smokeTest(home, offline([agb]), env));

  await t.step("it has the licences of what is bundled, and of nothing else", () => {
    const [, ...sections] = Deno.readTextFileSync(join(installed, "dist", "THIRD_PARTY_NOTICES.txt")).split(
      /^={80}\n\n/m,
    );
    const notices = Object.fromEntries(sections.map((text) => [/^(\S+) \d+\.\d+\.\d+ \(/.exec(text)[1], text]));
    assertStringIncludes(notices["smol-toml"], "Redistribution and use");
    // One of the page's, one that only another package needs, and one that has no licence file.
    for (const name of ["preact", "zod", "deno-std"]) {
      assertStringIncludes(notices[name], "Permission is hereby granted");
    }
    assertStringIncludes(notices["deno-std"], "the Deno authors");
    assertEquals(
      ["agentbridge", "esbuild", "acorn", "@modelcontextprotocol/server"].filter((name) => name in notices),
      [],
    );
    assert(!sections.join().includes(home.childEnv().DENO_DIR));
  });

  // Reports what reaches it. It ends with 7 on SIGTERM, and leaves SIGHUP to kill it.
  const probe = `Deno.addSignalListener("SIGTERM", () => Deno.exit(7));
    Deno.writeTextFileSync("seen.json", JSON.stringify({ args: Deno.args, terminal: Deno.stdout.isTerminal() }));
    if (Deno.args[0] === "wait") setTimeout(() => {}, 20_000); else Deno.exit(3);`;
  Deno.writeTextFileSync(join(installed, "dist", "agb.js"), probe);
  home.write("old_node.cjs", "delete process.execve;");
  const nodes = {
    "replaces itself": { PATH: [await installNode(), env.PATH].join(DELIMITER) },
    "has to stay": { NODE_OPTIONS: `--require ${home.path("old_node.cjs")}` },
  };
  for (const [kind, vars] of Object.entries(nodes)) {
    const options = { cwd: home.dir, clearEnv: true, env: { ...env, ...vars } };
    await t.step(`a Node that ${kind} passes on arguments, the terminal, signals and the exit code`, async () => {
      const line = `${agb} --help -- 'a b' ''`;
      assertEquals((await run(["/usr/bin/script", "-qec", line, "/dev/null"], options)).code, 3);
      assertEquals(home.json("seen.json"), { args: ["--help", "--", "a b", ""], terminal: true });
      for (const [signal, code] of [["SIGTERM", 7], ["SIGHUP", 129], ["SIGINT", 130]]) {
        home.remove("seen.json");
        const child = new Deno.Command(agb, { ...options, args: ["wait"], stdin: "null" }).spawn();
        await until(() => home.exists("seen.json"), "the program to start");
        child.kill(signal);
        assertEquals((await child.status).code, code, signal);
      }
    });
  }

  await t.step("a missing runtime is explained", async () => {
    Deno.removeSync(join(installed, "node_modules"), { recursive: true });
    const { code, text } = await run([agb, "--version"], { clearEnv: true, env });
    assertEquals(code, 2);
    assertStringIncludes(text, "optional dependencies");
    assert(!text.includes("    at "), text);
  });
});
