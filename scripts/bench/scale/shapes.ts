// Homes that are large in one unusual way. Each story takes the size of that.

import { assert } from "@std/assert";
import { agbShared } from "../sync/agb.ts";
import { type Files, inFolder, type Workload } from "../sync/workload.ts";
import { type Home, jsonOf, manifestOf, sequence, SHARED } from "./home.ts";
import { expectWords, type Run, syncIdly } from "./story.ts";
import { CODEX, expectSynced } from "./sync_commands.ts";
import { workloadOf } from "./workloads.ts";

export type Shape = (home: Home, run: Run, size: number) => void;

export const EDIT = "sync, adding a server";
export const PARSE = "read and JSON.parse alone";

/** Like a real one, it is mostly the records of projects, and not all ASCII. */
export const claudeConfig: Shape = (home, run, megabytes) => {
  const project = (index: number): object => ({
    allowedTools: ["Bash(git status)", "Read"],
    history: sequence(20, (turn) => ({ display: `Fix "test ${turn}" in ${index} → then\nrun it`, pastedContents: {} })),
    mcpServers: {},
    lastCost: index / 7,
  });
  const configOf = (count: number): string =>
    jsonOf({ projects: Object.fromEntries(sequence(count, (at) => [`/work/${at}`, project(at)])), mcpServers: {} });
  const bytesOfOne = new Blob([configOf(1000)]).size / 1000;
  home.write({ "parse.js": "JSON.parse(Deno.readTextFileSync(Deno.args[0]));" });
  const text = configOf(Math.ceil(megabytes * 1e6 / bytesOfOne));
  home.write({ ".claude.json": text });
  run({ name: PARSE, script: "parse.js", args: [".claude.json"] });
  editConfig(home, run, "cc", ".claude.json", text);
};

export const codexConfig: Shape = (home, run, tables) => {
  const table = (index: number): string =>
    index % 2
      ? `[projects."/work/${index}"]\ntrust_level = "trusted"\n`
      : `# Server ${index}\n[mcp_servers.own-${index}]\ncommand = "npx"\nargs = ["-y", "own-${index}"]\n`;
  const text = sequence(tables, table).join("\n");
  home.write({ [CODEX]: text });
  editConfig(home, run, "cx", CODEX, text);
};

function editConfig(home: Home, run: Run, target: string, path: string, original: string): void {
  home.write(manifestOf({ targets: [target], mcps: { tickets: { transport: "stdio", command: "tickets-mcp" } } }));
  run({ name: EDIT, args: ["sync"] });
  home.expect(path, "tickets-mcp");
  syncIdly(run, "sync, nothing to do");
  run({ name: "undo", args: ["undo"] });
  home.expectFiles({ [path]: original });
}

export const accounts: Shape = (home, run, count) => {
  const workload = workloadOf({ servers: 50, skills: 100 }, "main");
  const names = sequence(count, (index) => `account-${index}`);
  const all = names.map((name, index) => [name, { agent: index % 2 ? "codex" : "claude", home: `~/${name}` }]);
  home.write(agbShared("agb", workload, "auto").inputs);
  home.write(manifestOf({ targets: names, shared: "shared" }, { accounts: Object.fromEntries(all) }));
  run({ name: "sync, first", args: ["sync"] });
  names.forEach((name, index) => {
    expectWords(home.read(`${name}/${index % 2 ? "config.toml" : ".claude.json"}`), Object.keys(workload.servers));
    if (index % 2 === 0) home.expectFiles(inFolder(`${name}/skills`, workload.skillFiles));
  });
  syncIdly(run, "sync, nothing to do");
  expectWords(run({ name: "list", args: ["list"] }), names);
  expectWords(run({ name: "doctor", args: ["doctor"] }), ["Checked", ...names]);
};

export function memory(mode: "link" | "copy"): Shape {
  return (home, run, projects) => {
    const project = (index: number): Files =>
      inFolder(`projects/-work-${index}/memory`, { "MEMORY.md": "- [Notes](notes.md)\n", "notes.md": `${index}\n` });
    const files: Files = Object.assign({}, ...sequence(projects, project));
    const work = { agent: "claude", home: "~/.claude-work" };
    const share = ["cc", "work"];
    home.write(manifestOf({ targets: share, memory: { share, mode } }, { accounts: { work } }));
    home.write(inFolder(".claude", files));
    run({ name: "sync, first", args: ["sync"] });
    home.expectFiles(inFolder(".claude-work", files));
    syncIdly(run, "sync, nothing to do");
  };
}

export function fatSkills(links: "auto" | "copy"): Shape {
  return (home, run, fileCount) => {
    const workload = workloadOf({ servers: 1, skills: 2 }, "main");
    for (const name of workload.skillNames) {
      for (let index = 0; index < fileCount; index++) {
        workload.skillFiles[`${name}/data/${index % 20}/${index}.md`] = `Page ${index} of ${name}.\n`.repeat(50);
      }
    }
    syncShared(home, run, workload, links);
  };
}

/** For a drive without links, which agb has to find out by itself. */
export const withoutLinks: Shape = (home, run, skills) => {
  const workload = workloadOf({ servers: Math.ceil(skills * 0.4), skills }, "main");
  syncShared(home, run, workload, "auto");
  assert(Deno.lstatSync(home.path(`.agents/skills/${workload.skillNames[0]}`)).isDirectory, "The drive has links");
};

function syncShared(home: Home, run: Run, workload: Workload, links: "auto" | "copy"): void {
  home.write(agbShared("agb", workload, links).inputs);
  run({ name: "sync, first", args: ["sync"] });
  expectSynced(home, workload);
  syncIdly(run, "sync, nothing to do");
  const edited = `${workload.skillNames[0]}/references/guide.md`;
  home.write({ [`.claude/skills/${edited}`]: "Edited.\n" });
  run({ name: "sync, one file edited", args: ["sync"] });
  home.expectFiles({ [`${SHARED}/skills/${edited}`]: "Edited.\n", [`.agents/skills/${edited}`]: "Edited.\n" });
}
