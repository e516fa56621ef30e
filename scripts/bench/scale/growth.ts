// How time and memory grow when the input is ten times as large.

import type { Timing } from "../measure.ts";
import { formatNumber, type Goal } from "../suite.ts";
import type { Timings } from "./story.ts";

const MOST_GROWTH = 12;

/** `sizes` ends with one size and ten times that. */
export function growthTable(subject: string, sizeNames: readonly string[], sizes: readonly Timings[]): string[][] {
  const [tenth, full] = sizes.slice(-2);
  const heading = [subject, ...sizeNames.map((name) => `${name}, ms`), "Its CPU, ms", "Its memory, MB"];
  const rows = [...full].map(([name, { wall, cpu, memory }]) => [
    name,
    ...[...sizes.map((size) => size.get(name)!.wall), cpu, memory].map(formatNumber),
    ...[wall / tenth.get(name)!.wall, memory / tenth.get(name)!.memory].map((ratio) => `${formatNumber(ratio)}×`),
  ]);
  return [[...heading, "Growth in time", "Growth in memory"], ...rows];
}

/** For time and for memory: every row that misses the goal, or else the one that comes nearest to that. */
export function growthGoals(sizes: readonly Timings[]): Goal[] {
  const [tenth, full] = sizes.slice(-2);
  function worst(label: string, figure: keyof Timing): Goal[] {
    return [...full].map(([name, timing]) => ({ name, value: timing[figure] / tenth.get(name)![figure] }))
      .sort((a, b) => b.value - a.value)
      .filter(({ value }, rank) => rank === 0 || value > MOST_GROWTH)
      .map(({ name, value }, rank) => ({
        name: `Ten times the input, ${rank === 0 ? "worst " : ""}${label}: ${name}`,
        value,
        bound: "at most",
        limit: MOST_GROWTH,
        unit: "×",
      }));
  }
  return [...worst("time", "wall"), ...worst("memory", "memory")];
}
