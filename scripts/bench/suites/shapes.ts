// Homes of unusual shapes, each beside the same shape at a tenth of the size.

import { type Drive, mountExfat } from "../scale/exfat.ts";
import { growthGoals, growthTable } from "../scale/growth.ts";
import * as shapes from "../scale/shapes.ts";
import { setStage, timeStory, type Timings } from "../scale/story.ts";
import type { Goal, Suite } from "../suite.ts";

type Case = [label: string, shape: shapes.Shape, size: number];

const CLAUDE_CONFIG = "50 MB .claude.json";
const ON_DISK: Case[] = [
  [CLAUDE_CONFIG, shapes.claudeConfig, 50],
  ["5,000-table config.toml", shapes.codexConfig, 5000],
  ["20 accounts", shapes.accounts, 20],
  ["2,000 memory projects, links", shapes.memory("link"), 2000],
  ["2,000 memory projects, copies", shapes.memory("copy"), 2000],
  ["2 skills of 1,000 files, links", shapes.fatSkills("auto"), 1000],
  ["2 skills of 1,000 files, copies", shapes.fatSkills("copy"), 1000],
];
const ON_EXFAT: Case = ["100 skills on exFAT", shapes.withoutLinks, 100];

export const shapesSuite: Suite = (bench) => {
  setStage(bench);
  const [tenth, full]: Timings[] = [new Map(), new Map()];
  function time([label, shape, size]: Case, drive?: string): void {
    for (const [timings, divisor] of [[tenth, 10], [full, 1]] as const) {
      const steps = timeStory(bench, (home, run) => shape(home, run, size / divisor), drive);
      for (const [step, timing] of steps) timings.set(`${label}: ${step}`, timing);
    }
  }
  for (const one of ON_DISK) time(one);
  using exfat = ifMounted(bench.scratch);
  if (exfat) time(ON_EXFAT, exfat.path);

  const wallOf = (step: string): number => full.get(`${CLAUDE_CONFIG}: ${step}`)!.wall;
  const edit: Goal = {
    name: `${CLAUDE_CONFIG}: an edit against reading and parsing it`,
    value: wallOf(shapes.EDIT) / wallOf(shapes.PARSE),
    bound: "at most",
    limit: 6,
    unit: "×",
  };
  const table = growthTable("Shape", ["A tenth", "Full size"], [tenth, full]);
  // That row is not agb's.
  full.delete(`${CLAUDE_CONFIG}: ${shapes.PARSE}`);
  return {
    title: `Shapes${exfat ? "" : ", without exFAT, which could not be mounted"}`,
    table,
    goals: [edit, ...growthGoals([tenth, full])],
  };
};

function ifMounted(scratch: string): Drive | undefined {
  try {
    return mountExfat(scratch);
  } catch (error) {
    console.error(`exFAT is left out: ${error}`);
  }
}
