// The servers, skills and instructions that every contender is given.

import { ensureDirSync } from "@std/fs";
import { dirname, join } from "@std/path";

export type Size = "small" | "large";

/** Texts by their paths, written with `/`. */
export type Files = Record<string, string>;

/** In Claude's dialect. */
export type Server =
  | { type: "stdio"; command: string; args: string[]; env: Record<string, string> }
  | { type: "http"; url: string };

export interface Workload {
  servers: Record<string, Server>;
  skillNames: string[];
  /** The files of all skills, as `NAME/PATH`. */
  skillFiles: Files;
  instructions: string;
}

const COUNTS: Record<Size, { servers: number; skills: number }> = {
  small: { servers: 5, skills: 10 },
  large: { servers: 200, skills: 500 },
};

export function makeWorkload(size: Size): Workload {
  const { servers, skills } = COUNTS[size];
  const skillNames = Array.from({ length: skills }, (_, index) => `skill-${index}`);
  return {
    servers: Object.fromEntries(Array.from({ length: servers }, (_, index) => [`server-${index}`, makeServer(index)])),
    skillNames,
    skillFiles: Object.assign({}, ...skillNames.map((name) => inFolder(name, makeSkill(name)))),
    instructions: `# Working agreements\n\n${prose("every project", 20)}`,
  };
}

export function inFolder(folder: string, files: Files): Files {
  return Object.fromEntries(Object.entries(files).map(([path, text]) => [`${folder}/${path}`, text]));
}

export function writeFiles(root: string, files: Files): void {
  for (const [path, text] of Object.entries(files)) {
    ensureDirSync(dirname(join(root, path)));
    Deno.writeTextFileSync(join(root, path), text);
  }
}

function makeServer(index: number): Server {
  if (index % 4 === 3) return { type: "http", url: `https://mcp.example.com/team-${index}/mcp` };
  return { type: "stdio", command: "npx", args: ["-y", `@example/server-${index}`], env: { LOG_LEVEL: "info" } };
}

function makeSkill(name: string): Files {
  return {
    "SKILL.md": `---\nname: ${name}\ndescription: Use it for the work of ${name}.\n---\n\n${prose(name, 20)}`,
    "references/guide.md": prose(`the guide to ${name}`, 20),
    "scripts/run.sh": `#!/bin/sh\necho ${name}\n`,
  };
}

function prose(subject: string, lines: number): string {
  return Array.from({ length: lines }, (_, line) => `- Step ${line} of ${subject}: read the code, then test it.\n`)
    .join("");
}
