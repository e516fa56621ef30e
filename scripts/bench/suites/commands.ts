// Every command, in a small home, a large one and one ten times as large.

import { growthGoals, growthTable } from "../scale/growth.ts";
import { useCredentials, useProject, useSkillsFromGit, useTheRest } from "../scale/other_commands.ts";
import { setStage, timeStory } from "../scale/story.ts";
import { addAndRemoveServer, changeAndTakeBack, setUp } from "../scale/sync_commands.ts";
import { SIZE_NAMES, SIZES } from "../scale/workloads.ts";
import type { Suite } from "../suite.ts";

const CHAPTERS = [
  setUp,
  changeAndTakeBack,
  addAndRemoveServer,
  useSkillsFromGit,
  useProject,
  useCredentials,
  useTheRest,
];

export const commandsSuite: Suite = (bench) => {
  setStage(bench);
  const sizes = SIZES.map((counts) =>
    timeStory(bench, (home, run) => CHAPTERS.forEach((chapter) => chapter(home, run, counts)))
  );
  const listed = (kind: "servers" | "skills"): string =>
    SIZES.map((size) => size[kind].toLocaleString("en")).join(" / ");
  return {
    title: `Commands: ${listed("servers")} servers and ${listed("skills")} skills`,
    table: growthTable("Command", SIZE_NAMES, sizes),
    goals: growthGoals(sizes),
  };
};
