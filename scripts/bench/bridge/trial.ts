// Usage: trial.ts TRIAL. Starts one gateway and prints its figures, both as JSON. It is the first process of a new
// network and process namespace, so whatever the gateway starts can be weighed, and ends with it.

import { type Ask, connect, overHttp, overSse, overStdio } from "./client.ts";

export interface Endpoint {
  command: string[];
  transport: "stdio" | "HTTP" | "SSE";
  url?: string;
  token?: string;
}

export interface Trial extends Endpoint {
  upstreams: number;
  /** `launch` stops at the tool list, `speed` times calls, and `soak` weighs the gateway during many. */
  task: "launch" | "speed" | "soak";
}

export interface Figures {
  /** Milliseconds to the full tool list. */
  launch: number;
  latencies: number[];
  callsPerSecond: number;
  /** Calls so far, and resident MB. */
  weights: [number, number][];
}

const IN_FLIGHT = 16;
const WARM_UP = { calls: 5000, ms: 1500 };
const ONE_BY_ONE = { calls: 2000, ms: 1000 };
const TOGETHER = { calls: 50_000, ms: 2000 };
const SOAK_STEPS = 5;
const SOAK_STEP = { calls: 20_000, ms: 20_000 };
const POLL_MS = 5;
const TIME_LIMIT_MS = 150_000;

let trouble: unknown = "no answer";

/** Repeats an action until it gives something, since a gateway may not be listening yet. */
async function eventually<T>(action: () => Promise<T | undefined>): Promise<T> {
  while (true) {
    const value = await action().catch((error) => void (trouble = error));
    if (value !== undefined) return value;
    await new Promise((resolve) => setTimeout(resolve, POLL_MS));
  }
}

async function launch(
  { command: [program, ...args], transport, url, token, upstreams }: Trial,
): Promise<[Ask, string]> {
  const stdout = transport === "stdio" ? "piped" : "null";
  const child = new Deno.Command(program, { args, stdin: "piped", stdout }).spawn();
  child.status.then(({ code }) => giveUp(`The gateway ended with code ${code}`));
  const ask = transport === "stdio"
    ? await connect(overStdio(child))
    : await eventually(() => connect(transport === "SSE" ? overSse(url!) : overHttp(url!, token)));
  const tool = await eventually(async () => {
    const echoes = (await ask("tools/list")).tools!.filter(({ name }) => name.endsWith("__echo"));
    return echoes.length === upstreams ? echoes[0].name : undefined;
  });
  return [ask, tool];
}

/** Makes calls until either bound is reached, checks every answer, and gives the time that each took. */
async function call(ask: Ask, name: string, inFlight: number, bound: { calls: number; ms: number }): Promise<number[]> {
  const times: number[] = [];
  const deadline = performance.now() + bound.ms;
  let sent = 0;
  await Promise.all(Array.from({ length: inFlight }, async () => {
    for (let start = performance.now(); sent < bound.calls && start < deadline; start = performance.now()) {
      const text = `call ${sent++}`;
      const result = await ask("tools/call", { name, arguments: { text } });
      times.push(performance.now() - start);
      if (result.content?.[0].text !== text) throw new Error(`"${text}" was answered with ${JSON.stringify(result)}`);
    }
  }));
  return times;
}

/** The gateway with any daemon of its own, but not the upstreams. */
function residentMegabytes(): number {
  const list = new Deno.Command("ps", { args: ["-eww", "-o", "pid=,rss=,args="] }).outputSync();
  return new TextDecoder().decode(list.stdout).trim().split("\n").map((line) => line.trim().split(/ +/))
    .filter(([pid, , ...args]) => Number(pid) !== Deno.pid && args[0] !== "ps" && !args.at(-1)!.endsWith("echo.mjs"))
    .reduce((sum, [, kilobytes]) => sum + Number(kilobytes) * 1024 / 1e6, 0);
}

function giveUp(reason: string): never {
  console.error(`${reason}. The last trouble: ${trouble}`);
  Deno.exit(1);
}

async function run(trial: Trial): Promise<Figures> {
  const launched = performance.now();
  const [ask, tool] = await launch(trial);
  const figures: Figures = { launch: performance.now() - launched, latencies: [], callsPerSecond: 0, weights: [] };
  if (trial.task === "speed") {
    await call(ask, tool, IN_FLIGHT, WARM_UP);
    figures.latencies = await call(ask, tool, 1, ONE_BY_ONE);
    const start = performance.now();
    const { length } = await call(ask, tool, IN_FLIGHT, TOGETHER);
    figures.callsPerSecond = length * 1000 / (performance.now() - start);
    figures.weights.push([length, residentMegabytes()]);
  } else if (trial.task === "soak") {
    for (let step = 0, calls = 0; step < SOAK_STEPS; step++) {
      calls += (await call(ask, tool, IN_FLIGHT, SOAK_STEP)).length;
      figures.weights.push([calls, residentMegabytes()]);
    }
  } else await call(ask, tool, 1, { calls: 1, ms: TIME_LIMIT_MS });
  return figures;
}

if (!new Deno.Command("ip", { args: ["link", "set", "lo", "up"] }).outputSync().success) giveUp("No loopback");
setTimeout(() => giveUp(`Not finished after ${TIME_LIMIT_MS} ms`), TIME_LIMIT_MS);
console.log(JSON.stringify(await run(JSON.parse(Deno.args[0]))));
Deno.exit();
