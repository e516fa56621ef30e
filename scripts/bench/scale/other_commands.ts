// The commands for skills from git, projects, credentials, plugins and kits, and those that only print.

import { assert } from "@std/assert";
import { existsSync } from "@std/fs";
import { outputOf } from "../machine.ts";
import { type Files, inFolder } from "../sync/workload.ts";
import { type Home, jsonOf, MANIFEST, SHARED } from "./home.ts";
import { expectWords, type Run, syncIdly } from "./story.ts";
import { CODEX } from "./sync_commands.ts";
import { type Counts, namesOf, tenthOf, workloadOf } from "./workloads.ts";

export function useSkillsFromGit(home: Home, run: Run, counts: Counts): void {
  const { skillNames, skillFiles } = workloadOf(tenthOf(counts), "git");
  commit(home, skillFiles);
  run({ name: "skill add, a tenth more", args: ["skill", "add", `file://${home.path("repository")}`, "--all"] });
  home.expectFiles(inFolder(".agents/skills", skillFiles));

  const revised = Object.fromEntries(Object.entries(skillFiles).map(([path, text]) => [path, `${text}Revised.\n`]));
  commit(home, revised);
  run({ name: "skill update of those", args: ["skill", "update"] });
  home.expectFiles(inFolder(".agents/skills", revised));

  for (const name of skillNames) home.remove(`${SHARED}/skills/${name}`);
  run({ name: "skill install of those", args: ["skill", "install"] });
  home.expectFiles(inFolder(".agents/skills", revised));
  expectWords(run({ name: "skill list", args: ["skill", "list"] }), [...skillNames, "pinned"]);
  run({ name: "skill remove", args: ["skill", "remove", skillNames[0]] });
  assert(!existsSync(home.path(`.agents/skills/${skillNames[0]}`)), "The skill is still there");
}

function commit(home: Home, files: Files): void {
  home.write(inFolder("repository", files));
  const git = ["git", "-c", "user.name=Bench", "-c", "user.email=bench@example.com", "-c", "gc.auto=0"];
  for (const args of [["init"], ["add", "."], ["commit", "--message", "Write skills"]]) {
    outputOf([...git, ...args], { cwd: home.path("repository"), clearEnv: true, env: { PATH: "/usr/bin:/bin" } });
  }
}

export function useProject(home: Home, run: Run, counts: Counts): void {
  const workload = workloadOf(counts, "project");
  home.write({ "project/.mcp.json": jsonOf({ mcpServers: workload.servers }) });
  home.write(inFolder("project/.agents/skills", workload.skillFiles));
  expectWords(run({ name: "trust", args: ["trust", "project", "--yes"] }), [...namesOf(workload), "Trusted"]);
  run({ name: "sync --project, first", args: ["sync", "--project", "project"] });
  expectWords(home.read(`project/${CODEX}`), Object.keys(workload.servers));
  home.expectFiles(inFolder("project/.claude/skills", workload.skillFiles));
  syncIdly(run, "sync --project, nothing to do", "--project", "project");
}

export function useCredentials(home: Home, run: Run): void {
  const remote = { type: "http", url: "https://mcp.example.com/mcp" };
  const mcpServers = {
    tracker: { ...remote, headers: { "X-API-Key": { secret: "api_key" } }, auth: { mode: "secret" } },
    wiki: { ...remote, auth: { mode: "oauth" } },
  };
  // The manifest that `init` wrote has comments.
  home.replace(MANIFEST, '"setup":', `"mcpServers": ${JSON.stringify(mcpServers)}, "setup":`);
  run({ name: "mcp secret set", args: ["mcp", "secret", "set", "tracker", "api_key", "--stdin"], input: "value" });
  expectWords(run({ name: "mcp secret list", args: ["mcp", "secret", "list"] }), ["tracker", "api_key"]);
  expectWords(run({ name: "mcp secret delete", args: ["mcp", "secret", "delete", "tracker", "api_key"] }), ["Deleted"]);
  expectWords(run({ name: "mcp auth --status", args: ["mcp", "auth", "wiki", "--status"] }), ["wiki"]);
}

export function useTheRest(home: Home, run: Run): void {
  const plugin = ".config/agentbridge/plugins/my-agent.js";
  run({ name: "plugin new", args: ["plugin", "new", "my-agent"] });
  expectWords(run({ name: "plugin check", args: ["plugin", "check", plugin] }), ["passes"]);
  expectWords(run({ name: "plugin list", args: ["plugin", "list"] }), ["my-agent", "cc"]);
  run({ name: "kit init", args: ["kit", "init", "kit"] });
  home.expect("kit/data/config.json", "shared");
  expectWords(run({ name: "mcp presets", args: ["mcp", "presets"] }), ["filesystem"]);
  expectWords(run({ name: "setup --example", args: ["setup", "--example"] }), ["profiles"]);
  expectWords(run({ name: "completions", args: ["completions", "bash"] }), ["complete"]);
  expectWords(run({ name: "--help", args: ["--help"] }), ["sync", "doctor"]);
}
