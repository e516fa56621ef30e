// `deno task bench [SUITE…]` times the bundle beside its peers, and prints the figures as Markdown.
// A wrong result stops it. A missed goal is only reported, because a busy machine can cause one.

import { join } from "@std/path";
import { bundle } from "../bundle.ts";
import { bridgeSuite } from "./bridge.ts";
import { describeMachine, makeScratchFolder } from "./machine.ts";
import { formatReport, type Suite } from "./suite.ts";
import { bridgeToolsSuite } from "./suites/bridge_tools.ts";
import { commandsSuite } from "./suites/commands.ts";
import { pageSuite } from "./suites/page.ts";
import { runSuite } from "./suites/run.ts";
import { shapesSuite } from "./suites/shapes.ts";
import { syncSuite } from "./suites/sync.ts";

const SUITES: Record<string, Suite> = {
  "sync-small": syncSuite("small"),
  "sync-large": syncSuite("large"),
  "run": runSuite,
  "page": pageSuite,
  "commands": commandsSuite,
  "shapes": shapesSuite,
  "bridge": bridgeSuite,
  "bridge-tools": bridgeToolsSuite,
};

/** An argument picks every suite whose name starts with it. */
function pickSuites(args: string[]): [string, Suite][] {
  const unknown = args.find((arg) => !Object.keys(SUITES).some((name) => name.startsWith(arg)));
  if (unknown !== undefined) {
    console.error(`No suite is called "${unknown}". The suites: ${Object.keys(SUITES).join(", ")}`);
    Deno.exit(2);
  }
  return Object.entries(SUITES).filter(([name]) => args.length === 0 || args.some((arg) => name.startsWith(arg)));
}

const suites = pickSuites(Deno.args);
const scratch = makeScratchFolder();
try {
  const agb = await bundle(join(scratch, "agb.js"));
  console.log(describeMachine(scratch));
  for (const [name, suite] of suites) {
    console.log(`\n${formatReport(await suite({ agb, scratch: join(scratch, name) }))}`);
  }
} finally {
  Deno.removeSync(scratch, { recursive: true });
}
