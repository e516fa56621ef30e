// A compiled agb for tests. AGB_EXECUTABLE names one; else `compile-offline` in AGB_RIGS_DIR builds it.

import { join, resolve } from "@std/path";
import { bundle } from "../../../scripts/bundle.ts";
import { mustRun, required } from "../../rigs/support/rigs.ts";

/** Puts the executable into `folder`, and gives its path. Building takes a few seconds, so tests should share one. */
export async function buildExecutable(folder) {
  const output = join(folder, Deno.build.os === "windows" ? "agb.exe" : "agb");
  const given = Deno.env.get("AGB_EXECUTABLE");
  if (given) {
    Deno.copyFileSync(resolve(given), output);
    return output;
  }
  const compiler = join(required("AGB_RIGS_DIR", "the folder that holds compile-offline"), "compile-offline");
  const script = await bundle(join(folder, "agb.js"));
  await mustRun([compiler, script, output]);
  Deno.removeSync(script);
  return output;
}

/** A command line that runs with no network. A release's runners may not make namespaces, so there it has one. */
export function offline(command) {
  if (Deno.env.get("AGB_EXECUTABLE")) return command;
  return ["/usr/bin/unshare", "--net", ...Deno.uid() === 0 ? [] : ["--map-root-user"], ...command];
}
