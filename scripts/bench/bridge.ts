// `agb serve` beside other gateways, in front of ten echo servers.

import { emptyDirSync, ensureDirSync } from "@std/fs";
import { dirname, fromFileUrl, join } from "@std/path";
import { installNode } from "../tools.ts";
import { outputOf } from "./machine.ts";
import { median } from "./measure.ts";
import { type Bench, formatNumber, type Goal, type Report } from "./suite.ts";
import { agbGateways, type Gateway, peerGateways } from "./bridge/gateways.ts";
import type { Figures, Trial } from "./bridge/trial.ts";

const UPSTREAMS = 10;
const ROUNDS = 3;
const SOAK_CALLS = 100_000;

interface Score {
  gateway: Gateway;
  launch: number;
  latency: number;
  rate: number;
  memory: number;
}

const nearby = (path: string): string => fromFileUrl(new URL(path, import.meta.url));

export async function bridgeSuite({ agb, scratch }: Bench): Promise<Report> {
  const echo = { command: join(await installNode(), "node"), args: [nearby("bridge/echo.mjs")] };
  const upstreams = Object.fromEntries(Array.from({ length: UPSTREAMS }, (_, index) => [`up${index}`, echo]));
  const ours = agbGateways(agb, upstreams);
  const gateways = [...ours, ...await peerGateways(upstreams)];
  const run = (gateway: Gateway, task: Trial["task"]): Figures =>
    runTrial(gateway, task, join(scratch, String(gateways.indexOf(gateway))));

  // Each sees its upstreams once. Then they take turns, so that a change in the machine's load falls on all alike.
  const firsts = gateways.map((gateway) => run(gateway, "launch").launch);
  const rounds = Array.from({ length: ROUNDS }, () => gateways.map((gateway) => run(gateway, "speed")));
  const scores = gateways.map((gateway, index) => score(gateway, rounds.map((round) => round[index])));
  return {
    title: `Bridge: ${UPSTREAMS} echo servers over stdio`,
    table: [
      ["Gateway", "Client", "First tool list, ms", "Later tool list, ms", "Median call, ms", "Calls/s", "Memory, MB"],
      ...scores.map(({ gateway, launch, latency, rate, memory }, index) => [
        gateway.name,
        gateway.transport,
        ...[firsts[index], launch, latency, rate, memory].map(formatNumber),
      ]),
    ],
    goals: [...speedGoals(scores), ...ours.map((gateway) => memoryGoal(gateway, run(gateway, "soak")))],
  };
}

function runTrial({ files, transient, env, ...endpoint }: Gateway, task: Trial["task"], home: string): Figures {
  for (const [path, content] of Object.entries(files)) {
    ensureDirSync(dirname(join(home, path)));
    Deno.writeTextFileSync(join(home, path), JSON.stringify(content));
  }
  if (transient) emptyDirSync(join(home, transient));
  const trial: Trial = { ...endpoint, upstreams: UPSTREAMS, task };
  const unshare = ["unshare", Deno.uid() === 0 ? "-n" : "-rn", "--pid", "--kill-child", "--mount-proc"];
  const program = [Deno.execPath(), "run", "-A", "--no-config", nearby("bridge/trial.ts"), JSON.stringify(trial)];
  return JSON.parse(outputOf([...unshare, ...program], {
    cwd: home,
    clearEnv: true,
    env: { PATH: "/usr/sbin:/usr/bin:/sbin:/bin", HOME: home, DENO_NO_UPDATE_CHECK: "1", ...env },
  }));
}

function score(gateway: Gateway, rounds: Figures[]): Score {
  return {
    gateway,
    launch: median(rounds.map(({ launch }) => launch)),
    latency: median(rounds.map(({ latencies }) => median(latencies))),
    rate: median(rounds.map(({ callsPerSecond }) => callsPerSecond)),
    memory: median(rounds.map(({ weights }) => weights[0][1])),
  };
}

/** Each figure is set against the best that any peer reached, over any transport. */
function speedGoals([stdio, http, ...peers]: Score[]): Goal[] {
  const rate = Math.max(...peers.map(({ rate }) => rate));
  const latency = Math.min(...peers.map(({ latency }) => latency));
  const launch = Math.min(...peers.map(({ launch }) => launch));
  const goal = (name: string, value: number, bound: Goal["bound"], limit: number): Goal => {
    return { name: `${name}, against the better peer`, value, bound, limit, unit: "×" };
  };
  return [
    goal("Calls a second over stdio", stdio.rate / rate, "at least", 4),
    goal("Calls a second over HTTP", http.rate / rate, "at least", 2),
    goal("Median call over stdio", stdio.latency / latency, "at most", 0.5),
    goal("Speed of a later tool list", launch / stdio.launch, "at least", 4),
  ];
}

function memoryGoal({ transport }: Gateway, { weights }: Figures): Goal {
  const [early, late] = [weights[0], weights.at(-1)!];
  const at = ([calls, megabytes]: [number, number]): string =>
    `${formatNumber(megabytes)} MB at ${formatNumber(calls)} calls`;
  const value = late[0] === SOAK_CALLS ? late[1] / early[1] : undefined;
  return {
    name: `Memory over ${transport}: ${at(early)}, ${at(late)}`,
    value,
    bound: "at most",
    limit: 1.1,
    unit: "×",
  };
}
