// A fault at each file-changing system call. Each pair of command and fault takes up to half a minute, so by default
// only a fixed few run. AGB_ALL_FAULTS=1 runs them all.

import { COMMANDS } from "./support/commands.ts";
import { faultEachWrite, faultThenRepeat } from "./support/faulting.ts";

const FAULTS = ["KILL", "ENOSPC", "EIO"];

for (const command of COMMANDS) {
  for (const fault of Deno.env.get("AGB_ALL_FAULTS") ? FAULTS : command.sampled ?? []) {
    Deno.test(`${fault} at each write of ${command.name} loses nothing`, async () => {
      console.log(`${fault} at ${await faultEachWrite(command, fault)} writes of ${command.name}`);
    });
  }
}

/** These are no transactions: they only add files, and running them again finishes them. */
const ADDING = { "plugin new": ["plugin", "new", "mine"], "kit init": ["kit", "init", "~/kit"] };

for (const [name, args] of Object.entries(ADDING)) {
  for (const fault of Deno.env.get("AGB_ALL_FAULTS") ? FAULTS : []) {
    Deno.test(`${fault} at each write of ${name} is mended by running it again`, async () => {
      console.log(`${fault} at ${await faultThenRepeat(args, fault)} writes of ${name}`);
    });
  }
}
