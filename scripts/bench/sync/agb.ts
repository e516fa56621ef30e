// agb in its three forms, and the empty Deno process that is its floor.

import { DENO_RUN } from "../measure.ts";
import type { Contender, Outputs } from "./contender.ts";
import { type Files, inFolder, type Workload } from "./workload.ts";

const OUTPUTS: Outputs = {
  claude: ".claude.json",
  codex: ".codex/config.toml",
  opencode: ".config/opencode/opencode.json",
  skills: [".claude/skills", ".agents/skills"],
  instructions: [".claude/CLAUDE.md", ".codex/AGENTS.md", ".config/opencode/AGENTS.md"],
};

export function emptyDeno(): Contender {
  return { name: "empty Deno process", command: [...DENO_RUN, "empty.js"], inputs: { "empty.js": "" } };
}

/** A profile declares servers and skills. Only the shared folder has instructions. */
export function agbProfile(agb: string, { servers, skillNames, skillFiles }: Workload): Contender {
  const mcps = Object.entries(servers).map(([name, { type, ...fields }]) => [name, { transport: type, ...fields }]);
  const skills = skillNames.map((name) => [name, { path: `skills/${name}` }]);
  const profile = { mcps: Object.fromEntries(mcps), skills: Object.fromEntries(skills) };
  return {
    name: "agb, profile",
    ...syncOf(agb, profile, inFolder("skills", skillFiles)),
    outputs: { ...OUTPUTS, instructions: [] },
  };
}

export function agbShared(agb: string, workload: Workload, links: "auto" | "copy"): Contender {
  const shared = {
    "mcp.json": JSON.stringify({ mcpServers: workload.servers }, null, 2),
    "AGENTS.md": workload.instructions,
    ...inFolder("skills", workload.skillFiles),
  };
  return {
    name: `agb, shared folder with ${links === "copy" ? "copies" : "links"}`,
    ...syncOf(agb, { shared: "shared", links }, inFolder("shared", shared)),
    outputs: OUTPUTS,
  };
}

/** The command line of an agb contender, with other words in place of `sync`. */
export function inPlaceOfSync({ command }: Contender, ...words: string[]): string[] {
  return [...command.slice(0, -1), ...words];
}

function syncOf(agb: string, profile: object, files: Files): Pick<Contender, "command" | "inputs"> {
  const manifest = { setup: { version: 1, profiles: { bench: { targets: ["cc", "cx", "oc"], ...profile } } } };
  return {
    command: [...DENO_RUN, agb, "sync"],
    inputs: inFolder(".config/agentbridge", { "config.json": JSON.stringify(manifest, null, 2), ...files }),
  };
}
