// What `agb run` adds to the start of an agent when there is nothing to sync.

import { join } from "@std/path";
import { type Job, measure } from "../measure.ts";
import { formatNumber, type Suite } from "../suite.ts";
import { agbProfile, agbShared, emptyDeno } from "../sync/agb.ts";
import { checkHome, type Contender, resetHome } from "../sync/contender.ts";
import { makeWorkload } from "../sync/workload.ts";

export const runSuite: Suite = ({ agb, scratch }) => {
  const workload = makeWorkload("small");
  const throughRun = (contender: Contender): Contender => ({
    ...contender,
    command: [...contender.command.slice(0, -1), "run", "cc"],
  });
  const contenders: Contender[] = [
    { name: "the agent alone", command: ["claude"], inputs: { "empty": "" } },
    emptyDeno(),
    throughRun(agbProfile(agb, workload)),
    throughRun(agbShared(agb, workload, "auto")),
  ];
  // The stand-in agent does nothing, so all of the difference is agb's.
  const bin = join(scratch, "bin");
  Deno.mkdirSync(bin, { recursive: true });
  for (const command of ["claude", "npx"]) Deno.symlinkSync("/bin/true", join(bin, command));

  const jobs = contenders.map((contender, index): Job => {
    const home = join(scratch, String(index), "home");
    resetHome(home, contender);
    const env = {
      HOME: home,
      DENO_DIR: join(home, "..", "deno"),
      DENO_NO_UPDATE_CHECK: "1",
      PATH: `${bin}:/usr/bin:/bin`,
    };
    return { command: contender.command, cwd: home, env };
  });
  const timings = measure(jobs);
  contenders.forEach((contender, index) => checkHome(jobs[index].cwd, contender, workload));

  const [agent, empty, ...runs] = timings;
  const added = (Math.max(...runs.map(({ wall }) => wall)) - agent.wall) / empty.wall;
  return Promise.resolve({
    title: "agb run, with nothing to sync",
    table: [
      ["Program", "Wall, ms", "CPU, ms"],
      ...timings.map(({ wall, cpu }, index) => [contenders[index].name, formatNumber(wall), formatNumber(cpu)]),
    ],
    goals: [{ name: "Time added, against empty Deno", value: added, bound: "at most", limit: 3, unit: "×" }],
  });
};
