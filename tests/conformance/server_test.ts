// The official suite's server scenarios, with the bridge as the server.

import { assert, assertEquals } from "@std/assert";
import { join } from "@std/path";
import { parse } from "@std/yaml";
import { installTool } from "../../scripts/tools.ts";
import { Home, ROOT } from "../support/home.ts";
import { runOffline } from "./client_offline.ts";

const suite = await installTool("@modelcontextprotocol/conformance", "0.2.0-alpha.12");

/** The names of the scenarios in which a check succeeded and none failed or warned, and all that was printed. */
async function run(arrangement, ...flags) {
  using home = new Home();
  const { text } = await runOffline(home, [
    ...[Deno.execPath(), "run", "-A", "--config", join(ROOT, "deno.json")],
    ...[join(ROOT, "tests/conformance/server_run.ts"), arrangement],
    ...[join(suite.bin, "conformance"), "server", "--output-dir", home.path("results"), ...flags],
  ]);
  assert(home.exists("results"), text);
  const passed = [...Deno.readDirSync(home.path("results"))].filter(({ name }) => {
    const statuses = JSON.parse(home.read(`results/${name}/checks.json`)).map(({ status }) => status);
    return statuses.includes("SUCCESS") && !statuses.includes("FAILURE") && !statuses.includes("WARNING");
  });
  return { passed: passed.map(({ name }) => name.replace(/^server-|-\d{4}-\d\d-\d\dT.*$/g, "")), text };
}

for (const [revision, count] of [["2025-11-25", 30], ["2026-07-28", 37]]) {
  Deno.test(`through the proxy, the fixture passes all ${count} scored scenarios of ${revision}, as it does directly`, async () => {
    const requirements = join(suite.modules, "@modelcontextprotocol/conformance/requirements", `${revision}.yaml`);
    const scored = parse(Deno.readTextFileSync(requirements)).server;
    assertEquals(scored.length, count);
    const direct = await run("direct", "--requirements", revision);
    assertEquals(scored.filter((name) => !direct.passed.includes(name)), [], direct.text);
    for (const transport of ["stdio", "http"]) {
      const { passed, text } = await run(transport, "--requirements", revision);
      assertEquals(direct.passed.filter((name) => !passed.includes(name)), [], `behind ${transport}:\n${text}`);
    }
  });
}

for (const scenario of ["enumeration", "manifest", "directory"].map((name) => `sep-2640-skills-${name}`)) {
  Deno.test(`the gateway passes ${scenario}`, async () => {
    const { passed, text } = await run("skills", "--scenario", scenario, "--spec-version", "2026-07-28", "--force");
    assertEquals(passed, [scenario], text);
  });
}
