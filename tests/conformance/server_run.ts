// Runs the official suite against one arrangement, where only loopback can be reached.
// Arguments: direct, stdio, http or skills; then the suite's command line, less its address.

import { join } from "@std/path";
import { homeWith, listen } from "../bridge/support/bridge.ts";
import { ROOT } from "../support/home.ts";
import { serveFixture } from "./fixture.ts";

async function run([arrangement, suite, ...flags]) {
  const direct = serveFixture();
  const args = ["run", "-A", "--config", join(ROOT, "deno.json"), join(ROOT, "tests/conformance/fixture.ts")];
  const fixture = arrangement === "http" ? { type: "http", url: direct } : { command: Deno.execPath(), args };
  using home = homeWith({ fixture });
  home.skill(".agents/skills/review");
  home.write(".agents/skills/review/references/style.md", "Be brief.\n");
  const served = arrangement === "skills" ? [] : ["--server", "fixture"];
  await using bridge = arrangement === "direct" ? undefined : await listen(home, ["--no-token", ...served]);
  await new Deno.Command(suite, { args: [...flags, "--url", bridge?.url ?? direct] }).spawn().status;
  console.log(bridge?.log ?? "");
}

await run(Deno.args);
Deno.exit();
