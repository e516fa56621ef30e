// A story is a series of commands in one home, each of which leaves what the next needs. So a command that changes a
// large home can be timed without that home being built again for it.

import { assert } from "@std/assert";
import { join } from "@std/path";
import { denoVariables, flushDrive, makeStandIns, outputOf } from "../machine.ts";
import { DENO_RUN, median, type Timing, WITHOUT_NETWORK } from "../measure.ts";
import type { Bench } from "../suite.ts";
import { Home } from "./home.ts";

export interface Step {
  /** Its row in the table. A step without one only prepares for others. */
  name?: string;
  /** The arguments of agb, or of `script`. */
  args: string[];
  /** A file in the home to run in place of agb. */
  script?: string;
  input?: string;
  exitCode?: number;
}

/** Runs a step, and gives what it printed. */
export type Run = (step: Step) => string;

/** It throws when a result is wrong. */
export type Story = (home: Home, run: Run) => void;

/** By the names of the steps, in their order. */
export type Timings = Map<string, Timing>;

/** A story is told again, up to this often, for as long as that fits in the time. */
const ROUNDS = { most: 3, withinMs: 8000 };

// One run gives time, memory and output together, since a step cannot be repeated.
const OBSERVED = `out=$1 input=$2; shift 2; start=$EPOCHREALTIME
command time -q -o /dev/fd/3 -f "%U %S %M" "$@" 3>&1 >"$out" 2>&1 <<<"$input"; echo $? $start $EPOCHREALTIME`;

/** Gives the medians of each step. The homes are made in `drive`. */
export function timeStory(bench: Bench, story: Story, drive: string = bench.scratch): Timings {
  const rounds: Timings[] = [];
  const start = performance.now();
  const nextEndsAt = (): number => (performance.now() - start) * (1 + 1 / rounds.length);
  do rounds.push(tell(bench, story, drive)); while (rounds.length < ROUNDS.most && nextEndsAt() < ROUNDS.withinMs);
  return new Map(
    rounds[0].keys().map((name) => {
      const of = (figure: keyof Timing): number => median(rounds.map((round) => round.get(name)![figure]));
      return [name, { wall: of("wall"), cpu: of("cpu"), memory: of("memory") }];
    }),
  );
}

/** Puts stand-ins for the agents and `npx` on the path, and fills Deno's code cache. */
export function setStage(bench: Bench): void {
  makeStandIns(join(bench.scratch, "bin"), ["claude", "codex", "opencode", "npx"]);
  tell(bench, (_home, run) => run({ args: ["list"] }), bench.scratch);
}

export function environmentOf({ scratch }: Bench, home: Home): Record<string, string> {
  return { ...denoVariables(home.root, scratch), PATH: `${join(scratch, "bin")}:/usr/bin:/bin`, NO_COLOR: "1" };
}

export function expectWords(output: string, words: readonly string[]): void {
  const found = new Set(output.split(/[^\w-]+/));
  const missing = words.find((word) => !found.has(word));
  assert(missing === undefined, `"${missing}" is not in the output:\n${output.slice(0, 1000)}`);
}

/** Times a sync, and checks that it had nothing to do. */
export function syncIdly(run: Run, name: string, ...flags: string[]): void {
  const output = run({ name, args: ["sync", ...flags] });
  assert(/up to date|in sync|nothing to/i.test(output), `The sync found work:\n${output.slice(0, 1000)}`);
}

function tell(bench: Bench, story: Story, drive: string): Timings {
  const home = new Home(join(drive, "home"));
  const timings: Timings = new Map();
  story(home, (step) => {
    const { output, timing } = observe(bench, home, step);
    if (step.name) timings.set(step.name, timing);
    return output;
  });
  home.remove();
  return timings;
}

function observe(bench: Bench, home: Home, step: Step): { output: string; timing: Timing } {
  const { args, script = bench.agb, input = "", exitCode = 0 } = step;
  flushDrive(home.root);
  const outputFile = join(bench.scratch, "output");
  const shell = ["bash", "--norc", "-c", OBSERVED, "bash", outputFile, input];
  const options = { cwd: home.root, clearEnv: true, env: environmentOf(bench, home) };
  const figures = outputOf([...WITHOUT_NETWORK, ...shell, ...DENO_RUN, script, ...args], options);
  const [user, system, kilobytes, code, start, end] = figures.split(/\s+/).map(Number);
  const output = Deno.readTextFileSync(outputFile);
  assert(code === exitCode, `"${args.join(" ")}" ended with ${code}:\n${output.slice(-2000)}`);
  return {
    output,
    timing: { wall: (end - start) * 1000, cpu: (user + system) * 1000, memory: kilobytes * 1024 / 1e6 },
  };
}
