import { Home } from "../support/home.ts";
import { buildExecutable, offline } from "./support/executable.ts";
import { smokeTest } from "./support/smoke.ts";

Deno.test("the executable syncs, and loads a later plugin, with no network and nothing else on PATH", async () => {
  using home = new Home();
  Deno.mkdirSync(home.path("bin"));
  const executable = await buildExecutable(home.path("bin"));
  const { DENO_DIR: _, ...env } = home.childEnv();
  await smokeTest(home, offline([executable]), { ...env, PATH: home.path("bin"), TMPDIR: home.dir });
});
