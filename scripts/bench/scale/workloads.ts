// The sync benchmark's workload, at further sizes.

import { type Files, makeWorkload, type Workload } from "../sync/workload.ts";
import { sequence } from "./home.ts";

/** Small, large, and ten times as large. */
export const SIZES = [
  { servers: 5, skills: 10 },
  { servers: 200, skills: 500 },
  { servers: 2000, skills: 5000 },
] as const;

export const SIZE_NAMES = ["Small", "Large", "10 × large"];

export interface Counts {
  servers: number;
  skills: number;
}

/** Its names start with `prefix`, so that several workloads fit in one home. */
export function workloadOf({ servers, skills }: Counts, prefix: string): Workload {
  const model = makeWorkload("small");
  const serverModels = Object.values(model.servers);
  const [skillModel] = model.skillNames;
  const fileModels = Object.entries(model.skillFiles).filter(([path]) => path.startsWith(`${skillModel}/`));
  const skillNames = sequence(skills, (index) => `${prefix}-skill-${index}`);
  const skillFiles: Files = Object.fromEntries(
    skillNames.flatMap((name) => fileModels.map((file) => file.map((text) => text.replaceAll(skillModel, name)))),
  );
  const entries = sequence(servers, (index) => {
    const text = JSON.stringify(serverModels[index % serverModels.length]);
    return [`${prefix}-server-${index}`, JSON.parse(text.replace(/-\d+/, `-${prefix}-${index}`))];
  });
  return { servers: Object.fromEntries(entries), skillNames, skillFiles, instructions: model.instructions };
}

export function tenthOf({ servers, skills }: Counts): Counts {
  return { servers: Math.ceil(servers / 10), skills: Math.ceil(skills / 10) };
}

export function namesOf({ servers, skillNames }: Workload): string[] {
  return [...Object.keys(servers), ...skillNames];
}
