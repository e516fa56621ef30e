// The same scenarios on exFAT through FUSE and, with AGB_FAT_KERNEL set, on the kernel's FAT32 in a virtual machine.
// That variable names the folder in which `fatvm` keeps its kernel.

import { assertStringIncludes } from "@std/assert";
import { Home, ROOT } from "../support/home.ts";
import { FAT_SCENARIOS } from "./support/fat_scenarios.ts";
import { homeOn, mount, mustRun, rig } from "./support/rigs.ts";

for (const [name, scenario] of Object.entries(FAT_SCENARIOS)) {
  Deno.test(`on exFAT, ${name}`, async () => {
    await using drive = await mount("exfat", "64M");
    using home = homeOn(drive.dir);
    await scenario(home);
  });
}

const kernel = Deno.env.get("AGB_FAT_KERNEL");

Deno.test("the same scenarios pass on the kernel's FAT32", { ignore: !kernel }, async () => {
  using payload = new Home();
  const guest = ["--output", payload.path("guest.js"), "tests/rigs/support/fat_guest.ts"];
  await mustRun([Deno.execPath(), "bundle", ...guest], { cwd: ROOT });
  const log = await mustRun([rig("fatvm"), payload.dir, "AGB_TEST_DIR=/tmp deno test -A --no-check guest.js"], {
    env: { DENO: Deno.execPath(), KERN: kernel, LIMIT: "900" },
  });
  assertStringIncludes(log, `${Object.keys(FAT_SCENARIOS).length} passed | 0 failed`);
});
