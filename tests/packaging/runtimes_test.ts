// The real Node and npm, installed from a loopback mirror onto exFAT.

import { assertEquals, assertMatch } from "@std/assert";
import { dirname, join } from "@std/path";
import { releaseOf } from "../../core/host/runtimes/releases.ts";
import { installNode, installTool } from "../../scripts/tools.ts";
import { mount, mustRun } from "../rigs/support/rigs.ts";
import { Home } from "../support/home.ts";
import { offline } from "./support/executable.ts";
import { mirror } from "./support/mirror.ts";
import { provide, publish, tarGz } from "./support/runtimes.ts";

const NODE = releaseOf("npx", Deno.build);
const UV = releaseOf("uvx", Deno.build);

/** Node and npm in the layout of Node's own archive, links included. */
async function realNodeArchive(home) {
  const root = NODE.wrapper;
  home.link(`${root}bin/npx`, "../lib/node_modules/npm/bin/npx-cli.js");
  Deno.copyFileSync(join(await installNode(), "node"), home.path(root, "bin/node"));
  Deno.mkdirSync(home.path(root, "lib/node_modules"), { recursive: true });
  const { modules } = await installTool("npm", "11.19.1");
  await mustRun(["cp", "-R", join(modules, "npm"), home.path(root, "lib/node_modules")]);
  await mustRun(["tar", "--use-compress-program", "gzip -1", "-cf", "node.tar.gz", root], { cwd: home.dir });
  return Deno.readFileSync(home.path("node.tar.gz"));
}

Deno.test("on exFAT, npx installs and runs a package, also after a move, and leaves the home alone", async () => {
  using home = new Home({
    "package/package.json": { name: "greeter", version: "1.0.0", bin: "greet.js" },
    "package/greet.js": '#!/usr/bin/env node\nconsole.log("hello", process.argv[2]);\n',
  });
  await mustRun(["tar", "-czf", "greeter.tgz", "package"], { cwd: home.dir });
  await using server = mirror(publish(NODE, await realNodeArchive(home)));
  await using drive = await mount("exfat", "512M");
  using user = new Home();

  let kit = join(drive.dir, "kit");
  for (const next of ["moved kit", "done"]) {
    const { vars, warnings } = await provide(kit, server, ["npx"]);
    assertEquals(warnings, []);
    // Only PATH, which is all that some agents pass on.
    const options = { cwd: user.dir, clearEnv: true, env: { HOME: user.dir, PATH: `${vars.PATH}:/bin` } };
    const npx = ["npx", "--yes", "--offline", `file:${home.path("greeter.tgz")}`, "a b"];
    assertEquals(await mustRun(offline(npx), options), "hello a b\n");
    Deno.renameSync(kit, kit = join(dirname(kit), next));
  }
  assertEquals(server.requests, [NODE.checksums, NODE.archive]);
  assertEquals(user.snapshot(), {});
});

Deno.test("on exFAT, uv is told nothing of folders that it could not use, and the user is warned", async () => {
  await using server = mirror(publish(UV, await tarGz(UV, { uvx: "#!/bin/sh\necho uvx$UV_CACHE_DIR\n" })));
  await using drive = await mount("exfat", "64M");
  const { vars, warnings } = await provide(drive.dir, server, ["uvx"]);
  assertEquals(Object.keys(vars), ["PATH"]);
  assertMatch(warnings[0], /uv needs links/);
  assertEquals(await mustRun(["/bin/sh", "-c", "uvx"], { clearEnv: true, env: vars }), "uvx\n");
});
