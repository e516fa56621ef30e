// The other tests of this folder, under Wine. AGB_WINE_DIR names the folder in which the `wine-deno` rig keeps Wine,
// and AGB_WINDOWS_DENO the `deno.exe` to run.

import { assertMatch } from "@std/assert";
import { join, toFileUrl } from "@std/path";
import { mustRun, required, rig } from "../rigs/support/rigs.ts";
import { Home, ROOT } from "../support/home.ts";

const wineDir = Deno.env.get("AGB_WINE_DIR");
const asWindowsPath = (path) => `Z:${path.replaceAll("/", "\\")}`;

Deno.test("the Windows tests pass under Wine", { ignore: !wineDir }, async () => {
  using payload = new Home();
  const imports = [...Deno.readDirSync(import.meta.dirname)]
    .filter(({ name }) => name.endsWith("_test.ts") && name !== "wine_test.ts")
    .map(({ name }) => `import "${toFileUrl(join(import.meta.dirname, name))}";\n`);
  payload.write("tests.ts", imports.sort().join(""));
  const deno = (...args) => mustRun([Deno.execPath(), ...args], { cwd: ROOT });
  await deno("task", "bundle", payload.path("agb.js"));
  await deno("bundle", "--config", "deno.json", "--output", payload.path("tests.js"), payload.path("tests.ts"));

  const drives = ["e:", "f:"];
  const env = {
    W: wineDir,
    DENO_EXE: required("AGB_WINDOWS_DENO", "the deno.exe of the npm package @deno/win32-x64"),
    DENO_DIR: asWindowsPath(payload.path("cache")),
    DENO_DISABLE_NODE_SHIM: "1",
    AGB_BUNDLE: asWindowsPath(payload.path("agb.js")),
    AGB_TEST_DRIVES: drives.join().toUpperCase(),
    NO_COLOR: "1",
  };
  const wine = (...args) => mustRun([rig("wine-deno"), ...args], { cwd: payload.dir, env });
  // The first start makes the folder of drives.
  await wine("--version");
  using mapped = new DisposableStack();
  for (const drive of drives) {
    const link = join(wineDir, "prefix", "dosdevices", drive);
    Deno.symlinkSync(mapped.use(new Home()).dir, link);
    mapped.defer(() => Deno.removeSync(link));
  }
  const log = await wine("test", "-A", "--no-check", "--no-config", "tests.js");
  console.log(log);
  assertMatch(log, /^ok \| [1-9]\d* passed \| 0 failed \(/m);
});
