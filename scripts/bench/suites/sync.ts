// A first sync and a sync with nothing to do, to Claude, Codex and OpenCode.

import { join } from "@std/path";
import { denoVariables } from "../machine.ts";
import { type Job, measure, type Timing } from "../measure.ts";
import { formatNumber, type Goal, type Suite } from "../suite.ts";
import { agbProfile, agbShared, emptyDeno } from "../sync/agb.ts";
import { checkHome, type Contender, resetHome } from "../sync/contender.ts";
import { agentsync, rulesync } from "../sync/peers.ts";
import { makeWorkload, type Size, type Workload } from "../sync/workload.ts";

/** One value for each contender. */
type Field<T> = Record<"profile" | "links" | "copies" | "rulesync" | "empty", T> & { agentsync?: T };

export function syncSuite(size: Size): Suite {
  return async ({ agb, scratch }) => {
    const workload = makeWorkload(size);
    const contenders: Field<Contender> = {
      profile: agbProfile(agb, workload),
      links: agbShared(agb, workload, "auto"),
      copies: agbShared(agb, workload, "copy"),
      rulesync: await rulesync(workload),
      ...await ifAgentsyncRuns(workload),
      empty: emptyDeno(),
    };
    const first = race(contenders, workload, scratch, resetHome);
    const idle = race(contenders, workload, scratch);
    return {
      title: `Sync, ${size}: ${Object.keys(workload.servers).length} servers and ${workload.skillNames.length} skills`,
      table: [
        ["Sync", "Program", "Wall, ms", "CPU, ms", "Peak memory, MB", "Times as fast as rulesync"],
        ...rows("first", contenders, first),
        ...rows("nothing to do", contenders, idle),
      ],
      goals: goals(size, first, idle),
    };
  };
}

async function ifAgentsyncRuns(workload: Workload): Promise<{ agentsync?: Contender }> {
  try {
    return { agentsync: await agentsync(workload) };
  } catch (error) {
    console.error(`agentsync is left out: ${error}`);
    return {};
  }
}

function race(
  contenders: Field<Contender>,
  workload: Workload,
  scratch: string,
  reset?: typeof resetHome,
): Field<Timing> {
  const entries = Object.entries(contenders).map(([key, contender]) => {
    const home = join(scratch, key, "home");
    const env = denoVariables(home, join(scratch, key));
    const job: Job = { command: contender.command, cwd: home, env, prepare: () => reset?.(home, contender) };
    return { key, contender, job };
  });
  const timings = measure(entries.map(({ job }) => job));
  for (const { contender, job } of entries) checkHome(job.cwd, contender, workload);
  return Object.fromEntries(entries.map(({ key }, index) => [key, timings[index]])) as Field<Timing>;
}

function rows(phase: string, contenders: Field<Contender>, timings: Field<Timing>): string[][] {
  return Object.entries(timings).map(([key, { wall, cpu, memory }]) => [
    phase,
    contenders[key as keyof Field<Contender>]!.name,
    ...[wall, cpu, memory, timings.rulesync.wall / wall].map(formatNumber),
  ]);
}

function goals(size: Size, first: Field<Timing>, idle: Field<Timing>): Goal[] {
  const faster = (name: string, timings: Field<Timing>, form: keyof Field<Timing>, limit: number): Goal => {
    const value = timings.rulesync.wall / timings[form]!.wall;
    return { name: `${name}: speed against rulesync`, value, bound: "at least", limit, unit: "×" };
  };
  const within = (name: string, floor: Timing | undefined, limit: number): Goal => {
    const value = floor && idle.profile.wall / floor.wall;
    return { name: `Profile, nothing to do: time against ${name}`, value, bound: "at most", limit, unit: "×" };
  };
  const againstRulesync = [
    faster("Profile, first sync", first, "profile", 15),
    faster("Profile, nothing to do", idle, "profile", 20),
    faster("Links, nothing to do", idle, "links", 20),
    faster("Copies, nothing to do", idle, "copies", 8),
  ];
  if (size === "small") return [...againstRulesync, within("empty Deno", idle.empty, 2)];
  const peaks = [first, idle].flatMap(({ profile, links, copies }) => [profile.memory, links.memory, copies.memory]);
  return [
    ...againstRulesync,
    within("agentsync", idle.agentsync, 3),
    { name: "Peak memory of any agb row", value: Math.max(...peaks), bound: "under", limit: 100, unit: " MB" },
  ];
}
