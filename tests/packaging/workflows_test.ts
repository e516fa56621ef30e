import { assertEquals } from "@std/assert";
import { existsSync } from "@std/fs";
import { DELIMITER, join } from "@std/path";
import { parse } from "@std/yaml";
import { assetName, TARGETS } from "../../scripts/compile.ts";
import { mustRun, run } from "../rigs/support/rigs.ts";
import { ROOT } from "../support/home.ts";

const LINTERS = ["actionlint=1.7.12", "shellcheck=0.11.0"];

/** Runs a linter from conda-forge. actionlint checks the workflows' scripts too, if it finds shellcheck. */
async function lint(name, ...args) {
  const folder = join(ROOT, ".cache", "tools", LINTERS.join("+"));
  if (!existsSync(join(folder, "bin", name))) {
    await mustRun(["micromamba", "create", "--yes", "--prefix", folder, "--channel", "conda-forge", ...LINTERS]);
  }
  const PATH = [join(folder, "bin"), Deno.env.get("PATH")].join(DELIMITER);
  return await run([join(folder, "bin", name), ...args], { cwd: ROOT, env: { PATH } });
}

Deno.test("actionlint finds nothing in the workflows", async () => {
  const files = [...Deno.readDirSync(join(ROOT, ".github/workflows"))].map(({ name }) => `.github/workflows/${name}`);
  assertEquals(await lint("actionlint", ...files), { code: 0, text: "" });
});

Deno.test("shellcheck finds nothing in install.sh", async () => {
  assertEquals(await lint("shellcheck", "scripts/install.sh"), { code: 0, text: "" });
});

Deno.test("a release builds every target, under the name that compile gives it", () => {
  const { jobs } = parse(Deno.readTextFileSync(join(ROOT, ".github/workflows/release.yml")));
  assertEquals(
    jobs.executable.strategy.matrix.include.map(({ target, asset }) => [target, asset]),
    Object.keys(TARGETS).map((target) => [target, assetName(target)]),
  );
});
