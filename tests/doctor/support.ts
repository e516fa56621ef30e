import { assert, assertEquals } from "@std/assert";
import { dirname } from "@std/path";
import { Home } from "../support/home.ts";

/** A home in which commands can be found. */
export function homeWith(files = {}) {
  const home = new Home(files);
  home.vars.PATH = [dirname(Deno.execPath()), "/usr/bin", "/bin"].join(":");
  return home;
}

export const program = (fields = {}) => ({ command: Deno.execPath(), ...fields });

/** Runs the doctor, which must write nothing. `brief` has a line for each finding: level, code, name and targets. */
export async function diagnose(home, ...args) {
  const before = home.snapshot({ stamps: true, skip: /\.git$|^run$/ });
  const result = await home.run("doctor", ...args);
  assertEquals(home.snapshot({ stamps: true, skip: /\.git$|^run$/ }), before);
  assertEquals(result.errors, []);
  assertEquals(result.code, result.findings.some(({ level }) => level === "fail") ? 1 : 0);
  for (const { places, remedy } of result.findings) assert(places.length > 0 && remedy, result.out);
  const brief = result.findings.map(({ level, code, name, targets }) =>
    [level, code, name ?? [], targets].flat().join(" ")
  );
  return { ...result, brief: brief.sort() };
}
