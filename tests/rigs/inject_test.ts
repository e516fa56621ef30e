// A fault at each file-changing system call. Each pair of command and fault takes up to half a minute, so by default
// a seeded sample of them runs. AGB_FUZZ_SEED picks another, and AGB_ALL_FAULTS=1 runs them all.

import { seededRandom } from "../support/random.ts";
import { COMMANDS } from "./support/commands.ts";
import { faultEachWrite } from "./support/faulting.ts";

const FAULTS = ["KILL", "ENOSPC", "EIO"];
const SAMPLE_SIZE = 6;

function sample() {
  const random = seededRandom(Number(Deno.env.get("AGB_FUZZ_SEED") ?? 1));
  const commands = random.shuffled(COMMANDS).sort((a, b) => Number(!a.always) - Number(!b.always));
  return commands.slice(0, SAMPLE_SIZE).map((command, index) => [command, command.always ?? FAULTS[index % 3]]);
}

const everyPair = COMMANDS.flatMap((command) => FAULTS.map((fault) => [command, fault]));

for (const [command, fault] of Deno.env.get("AGB_ALL_FAULTS") ? everyPair : sample()) {
  Deno.test(`${fault} at each write of ${command.name} loses nothing`, async () => {
    console.log(`${fault} at ${await faultEachWrite(command, fault)} writes of ${command.name}`);
  });
}
