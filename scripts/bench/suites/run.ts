// What `agb run` adds to the start of an agent when there is nothing to sync.

import { join } from "@std/path";
import { denoVariables, makeStandIns } from "../machine.ts";
import { type Job, measure } from "../measure.ts";
import { formatNumber, type Suite } from "../suite.ts";
import { agbProfile, agbShared, emptyDeno, inPlaceOfSync } from "../sync/agb.ts";
import { checkHome, type Contender, resetHome } from "../sync/contender.ts";
import { makeWorkload } from "../sync/workload.ts";

export const runSuite: Suite = ({ agb, scratch }) => {
  const workload = makeWorkload("small");
  const throughRun = (one: Contender): Contender => ({ ...one, command: inPlaceOfSync(one, "run", "cc") });
  const contenders: Contender[] = [
    { name: "the agent alone", command: ["claude"], inputs: { "empty": "" } },
    emptyDeno(),
    throughRun(agbProfile(agb, workload)),
    throughRun(agbShared(agb, workload, "auto")),
  ];
  // The stand-in agent does nothing, so all of the difference is agb's.
  const bin = join(scratch, "bin");
  makeStandIns(bin, ["claude", "npx"]);

  const jobs = contenders.map((contender, index): Job => {
    const home = join(scratch, String(index), "home");
    resetHome(home, contender);
    const env = { ...denoVariables(home, join(home, "..")), PATH: `${bin}:/usr/bin:/bin` };
    return { command: contender.command, cwd: home, env };
  });
  const timings = measure(jobs);
  contenders.forEach((contender, index) => checkHome(jobs[index].cwd, contender, workload));

  const [agent, empty, ...runs] = timings;
  const added = (Math.max(...runs.map(({ wall }) => wall)) - agent.wall) / empty.wall;
  return {
    title: "agb run, with nothing to sync",
    table: [
      ["Program", "Wall, ms", "CPU, ms"],
      ...timings.map(({ wall, cpu }, index) => [contenders[index].name, formatNumber(wall), formatNumber(cpu)]),
    ],
    goals: [{ name: "Time added, against empty Deno", value: added, bound: "at most", limit: 3, unit: "×" }],
  };
};
