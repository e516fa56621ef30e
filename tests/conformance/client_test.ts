// The official suite's client scenarios, with the bridge as the client.

import { assertEquals } from "@std/assert";
import { join } from "@std/path";
import { parse } from "@std/yaml";
import { bundle } from "../../scripts/bundle.ts";
import { installTool } from "../../scripts/tools.ts";
import { Home, ROOT } from "../support/home.ts";
import { runOffline } from "./client_offline.ts";

const suite = await installTool("@modelcontextprotocol/conformance", "0.2.0-alpha.12");

/** In these, the right thing is to give up. */
const REFUSALS = /retry-limit|mismatch|iss-(supported-missing|wrong-issuer|unexpected|normalized)/;

async function assertPasses(revision, count, script) {
  const requirements = join(suite.modules, "@modelcontextprotocol/conformance/requirements", `${revision}.yaml`);
  const scored = parse(Deno.readTextFileSync(requirements)).client;
  assertEquals(scored.length, count);
  // The suite starts every scenario at once, unscored ones too. This skips those, and lets the others take turns.
  using home = new Home({
    driver: `case $MCP_CONFORMANCE_SCENARIO in ${scored.join("|")}) ;; *) exit 1 ;; esac
      flock turn "$DENO" run -A --cached-only --config "$ROOT/deno.json" \\
        "$ROOT/tests/conformance/client_driver.ts" "$SCRIPT" "$1" && exit
      echo $MCP_CONFORMANCE_SCENARIO >>gave-up; exit 1`,
  });
  const flags = [
    "--command",
    "sh driver",
    "--requirements",
    revision,
    "--timeout",
    "600000",
  ];
  const env = { DENO: Deno.execPath(), ROOT, SCRIPT: script };
  const { code, text } = await runOffline(home, [join(suite.bin, "conformance"), "client", ...flags], env);
  const passed = [...text.matchAll(/^✓ (\S+): [1-9]\d* passed, 0 failed$/gm)].map(([, name]) => name);
  assertEquals([code, scored.filter((name) => !passed.includes(name))], [0, []], text);
  assertEquals(
    home.read("gave-up").trim().split("\n").sort(),
    scored.filter((name) => REFUSALS.test(name)).sort(),
    text,
  );
}

Deno.test("the bridge passes every scored client scenario of both revisions", async () => {
  using work = new Home();
  const script = await bundle(work.path("agb.js"));
  await Promise.all([assertPasses("2025-11-25", 18, script), assertPasses("2026-07-28", 32, script)]);
});
