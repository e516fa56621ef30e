// The install scripts against a release on loopback. install.ps1 is tested wherever PowerShell is on PATH.

import { assert, assertEquals, assertMatch } from "@std/assert";
import { join } from "@std/path";
import { findCommand } from "../../core/host/processes.ts";
import { platformName } from "../../core/host/runtimes/releases.ts";
import { assetName, TARGETS } from "../../scripts/compile.ts";
import { run } from "../rigs/support/rigs.ts";
import { Home, ROOT } from "../support/home.ts";
import { checksumLine, mirror } from "./support/mirror.ts";

const isWindows = Deno.build.os === "windows";
const powershell = findCommand({ vars: Deno.env.toObject(), os: Deno.build.os }, "pwsh");
const INSTALLERS = [
  !isWindows && { script: "install.sh", shell: ["sh"], file: "agb", asset: new RegExp(platformName(Deno.build)) },
  powershell &&
  { script: "install.ps1", shell: [powershell, "-NoProfile", "-File"], file: "agb.exe", asset: /windows/ },
].filter(Boolean);

const FOLDER = "my [own] bin";

/** Each asset holds its own name. */
function release() {
  const names = Object.keys(TARGETS).map(assetName);
  const SHA256SUMS = names.map((name) => checksumLine(name, name)).join("");
  return mirror({ ...Object.fromEntries(names.map((name) => [name, name])), SHA256SUMS });
}

for (const { script, shell, file, asset } of INSTALLERS) {
  const install = (home, args, env = {}) =>
    run([...shell, join(ROOT, "scripts", script), ...args], {
      env: { HOME: home.dir, AGB_INSTALL_DIR: home.path(FOLDER), AGB_RELEASE_URL: "", ...env },
    });
  const installed = (home) => [...Deno.readDirSync(home.path(FOLDER))].map(({ name }) => name);

  Deno.test(`${script} installs this machine's executable, and replaces it next time`, async () => {
    using home = new Home();
    await using server = release();
    for (const [args, env] of [[[`${server.url}/`]], [[], { AGB_RELEASE_URL: server.url }]]) {
      const { code, text } = await install(home, args, env);
      assertEquals(code, 0, text);
      assertMatch(text, /to your PATH/);
      assertEquals(installed(home), [file]);
      assertMatch(home.read(`${FOLDER}/${file}`), asset);
      if (script === "install.sh") assertEquals(home.lstat(`${FOLDER}/${file}`).mode & 0o777, 0o755);
      home.write(`${FOLDER}/${file}`, "older");
    }
  });

  const FAULTS = {
    "a wrong checksum": [(files) => files.SHA256SUMS = files.SHA256SUMS.replace(/^\w{8}/gm, "00000000"), /not match/],
    "an executable that is not listed": [(files) => files.SHA256SUMS = checksumLine("other", ""), /not list/],
    "a release without checksums": [(files) => delete files.SHA256SUMS, /annot download SHA256SUMS/],
  };
  for (const [fault, [spoil, message]] of Object.entries(FAULTS)) {
    Deno.test(`${script} refuses ${fault}, and keeps the older agb`, async () => {
      using home = new Home({ [`${FOLDER}/${file}`]: "older" });
      await using server = release();
      spoil(server.files);
      const { code, text } = await install(home, [server.url]);
      assertEquals(code, 1);
      assertMatch(text, message);
      assertEquals(installed(home), [file]);
      assertEquals(home.read(`${FOLDER}/${file}`), "older");
    });
  }

  Deno.test(`${script} asks for the release's address`, async () => {
    using home = new Home();
    const { code, text } = await install(home, []);
    assertEquals(code, 1);
    assertMatch(text, /AGB_RELEASE_URL/);
    assert(!home.exists(FOLDER));
  });
}
