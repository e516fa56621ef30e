// The bridge's tool list and its seven fixed tools, with ever more skills and tools behind it.

import { fromFileUrl, join } from "@std/path";
import { type Ask, connect, overStdio } from "../bridge/client.ts";
import { DENO_RUN, median, type Timing, WITHOUT_NETWORK } from "../measure.ts";
import { growthGoals, growthTable } from "../scale/growth.ts";
import { Home, jsonOf, MANIFEST, sequence } from "../scale/home.ts";
import { environmentOf, setStage, type Timings } from "../scale/story.ts";
import { type Offer, type Question, toolCalls, toolList } from "../scale/tool_calls.ts";
import { type Counts, SIZE_NAMES, SIZES, workloadOf } from "../scale/workloads.ts";
import type { Bench, Suite } from "../suite.ts";
import { inFolder } from "../sync/workload.ts";

/** Their tools grow in number and they do not, since thousands of processes would time the machine instead. */
const SERVERS = 5;
const SERVER_SCRIPT = fromFileUrl(new URL("../scale/many_tools.mjs", import.meta.url));
const CALLS = { fewest: 5, withinMs: 400 };
const MS_PER_CLOCK_TICK = 10;

export const bridgeToolsSuite: Suite = async (bench) => {
  setStage(bench);
  const sizes: Timings[] = [];
  for (const counts of SIZES) sizes.push(await timeTools(bench, counts));
  const listed = SIZES.map(({ skills }) => skills.toLocaleString("en")).join(" / ");
  return {
    title: `The bridge's tools: ${listed} skills, and as many tools on ${SERVERS} servers`,
    table: growthTable("Request", SIZE_NAMES, sizes),
    goals: growthGoals(sizes),
  };
};

async function timeTools(bench: Bench, { skills }: Counts): Promise<Timings> {
  const offer: Offer = {
    workload: workloadOf({ servers: 0, skills }, "main"),
    servers: sequence(SERVERS, (index) => `server-${index}`),
    toolsOfEach: skills / SERVERS,
  };
  const home = new Home(join(bench.scratch, String(skills)));
  const [command, ...args] = [...DENO_RUN, "--no-config", SERVER_SCRIPT, String(offer.toolsOfEach)];
  const mcpServers = Object.fromEntries(offer.servers.map((name) => [name, { command, args }]));
  home.write({ [MANIFEST]: jsonOf({ version: 1, mcpServers }) });
  home.write(inFolder(".config/agentbridge/skills", offer.workload.skillFiles));

  const [program, ...rest] = [...WITHOUT_NETWORK, ...DENO_RUN, bench.agb, "serve"];
  const options = { args: rest, cwd: home.root, clearEnv: true, env: environmentOf(bench, home) };
  const launched = performance.now();
  await using bridge = new Deno.Command(program, { ...options, stdin: "piped", stdout: "piped" }).spawn();
  const ended = bridge.status.then(({ code }) => Promise.reject(new Error(`The bridge ended with code ${code}`)));

  async function timeAll(): Promise<Timings> {
    const ask = await connect(overStdio(bridge));
    const timings: Timings = new Map([["start", { wall: performance.now() - launched, ...usageOf(bridge.pid) }]]);
    // The tool list would not wait for a server that is slow to start. This does.
    for (const server of offer.servers) {
      await ask("tools/call", { name: "list_agent_mcp_tools", arguments: { server } });
    }
    for (const question of [toolList(offer), ...toolCalls(offer)]) {
      timings.set(question.name, await timeQuestion(ask, question, bridge.pid));
    }
    return timings;
  }
  return await Promise.race([timeAll(), ended]);
}

async function timeQuestion(ask: Ask, question: Question, pid: number): Promise<Timing> {
  const walls: number[] = [];
  const before = usageOf(pid);
  const deadline = performance.now() + CALLS.withinMs;
  while (walls.length < CALLS.fewest || performance.now() < deadline) {
    const start = performance.now();
    const result = await question.ask(ask);
    walls.push(performance.now() - start);
    question.check(result);
  }
  const { cpu, memory } = usageOf(pid);
  return { wall: median(walls), cpu: (cpu - before.cpu) / walls.length, memory };
}

/** The CPU time and the peak memory of a process so far. */
function usageOf(pid: number): Omit<Timing, "wall"> {
  const [user, system] = Deno.readTextFileSync(`/proc/${pid}/stat`).split(") ")[1].split(" ").slice(11, 13).map(Number);
  const kilobytes = Number(/^VmHWM:\s*(\d+)/m.exec(Deno.readTextFileSync(`/proc/${pid}/status`))![1]);
  return { cpu: (user + system) * MS_PER_CLOCK_TICK, memory: kilobytes * 1024 / 1e6 };
}
