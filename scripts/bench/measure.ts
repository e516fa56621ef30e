// Times whole processes. Each runs without a network, in a cleared environment.

import { outputOf } from "./machine.ts";

export const DENO_RUN = [Deno.execPath(), "run", "-A"];
export const WITHOUT_NETWORK = ["unshare", Deno.uid() === 0 ? "-n" : "-rn"];

export interface Job {
  command: readonly string[];
  cwd: string;
  /** The whole environment, apart from `PATH`. */
  env: Record<string, string>;
  /** Runs before each sample, outside the timed part. */
  prepare?(): void;
}

export interface Timing {
  /** Medians, in milliseconds. */
  wall: number;
  cpu: number;
  /** The largest resident size, in MB. */
  memory: number;
}

type Sample = Omit<Timing, "memory">;

/** Rounds go on, within these counts, for as long as there is time. */
const ROUNDS = { fewest: 3, most: 9, withinMs: 15_000 };
/** Within a round, a quick job is repeated until it has had this long. */
const TURN_MS = 250;
const MOST_SAMPLES_IN_TURN = 4;

// The clock runs inside the shell, so that neither the sandbox nor the spawn from Deno is counted.
const TIMED = `start=$EPOCHREALTIME; "$@" >&2 || exit; end=$EPOCHREALTIME; echo $start $end; times`;
const WEIGHED = `command time -o /dev/fd/3 -f %M "$@" 3>&1 >&2`;

/** The jobs take turns, so that a change in the machine's load falls on all alike. */
export function measure(jobs: readonly Job[]): Timing[] {
  // This untimed run also warms the page cache and Deno's code cache.
  const memories = jobs.map((job) => Number(runIsolated(job, WEIGHED)) * 1024 / 1e6);
  const samples = jobs.map((): Sample[] => []);
  const deadline = performance.now() + ROUNDS.withinMs;
  for (let round = 0; round < ROUNDS.fewest || (round < ROUNDS.most && performance.now() < deadline); round++) {
    jobs.forEach((job, index) => samples[index].push(...takeTurn(job)));
  }
  return jobs.map((_, index) => ({
    wall: median(samples[index].map(({ wall }) => wall)),
    cpu: median(samples[index].map(({ cpu }) => cpu)),
    memory: memories[index],
  }));
}

function takeTurn(job: Job): Sample[] {
  const samples: Sample[] = [];
  for (let spent = 0; spent < TURN_MS && samples.length < MOST_SAMPLES_IN_TURN; spent += samples.at(-1)!.wall) {
    samples.push(sample(job));
  }
  return samples;
}

function sample(job: Job): Sample {
  const [clock, _shellTimes, childTimes] = runIsolated(job, TIMED).split("\n");
  const [start, end] = clock.split(" ").map(Number);
  const [user, system] = [...childTimes.matchAll(/(\d+)m([\d.]+)s/g)].map(([, m, s]) => Number(m) * 60 + Number(s));
  return { wall: (end - start) * 1000, cpu: (user + system) * 1000 };
}

function runIsolated({ command, cwd, env, prepare }: Job, script: string): string {
  prepare?.();
  return outputOf([...WITHOUT_NETWORK, "bash", "--norc", "-c", script, "bash", ...command], {
    cwd,
    clearEnv: true,
    env: { PATH: "/usr/bin:/bin", ...env },
  });
}

export function median(values: readonly number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}
