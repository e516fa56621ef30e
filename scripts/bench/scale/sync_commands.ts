// The commands around a sync, in a home that starts with everything in Claude Code.

import { agbShared } from "../sync/agb.ts";
import { checkHome } from "../sync/contender.ts";
import { inFolder, type Workload } from "../sync/workload.ts";
import { type Home, SHARED } from "./home.ts";
import { expectWords, type Run, syncIdly } from "./story.ts";
import { type Counts, namesOf, tenthOf, workloadOf } from "./workloads.ts";

export const CODEX = ".codex/config.toml";
const CLAUDE = ".claude.json";
const LIBRARY = `${SHARED}/mcp.json`;

export function expectSynced(home: Home, workload: Workload): void {
  checkHome(home.root, agbShared("agb", workload, "auto"), workload);
}

/** Leaves a synced home. */
export function setUp(home: Home, run: Run, counts: Counts): void {
  const main = workloadOf(counts, "main");
  home.write({ [CLAUDE]: "{}", ".claude/CLAUDE.md": main.instructions, [CODEX]: "" });
  home.write({ ".config/opencode/opencode.json": "{}" });
  giveToClaude(home, main);
  run({ name: "init", args: ["init", "--yes"] });
  home.expectFiles(inFolder(`${SHARED}/skills`, main.skillFiles));

  // What an agent has at its first sync stays its own until it is imported.
  const own = workloadOf(tenthOf(counts), "own");
  giveToClaude(home, own);
  expectWords(run({ name: "plan", args: ["plan"] }), ["add", "cx", "oc"]);
  expectWords(run({ name: "plan --diff", args: ["plan", "--diff"] }), Object.keys(main.servers));
  run({ name: "sync, first", args: ["sync"] });
  expectSynced(home, main);
  syncIdly(run, "sync, nothing to do");
  expectWords(run({ name: "list", args: ["list"] }), [...namesOf(main), ...namesOf(own), "unmanaged"]);
  expectWords(run({ name: "mcp list", args: ["mcp", "list"] }), Object.keys(main.servers));
  run({ name: "import, a tenth more", args: ["import"] });
  home.expectFiles(inFolder(`${SHARED}/skills`, own.skillFiles));
  run({ args: ["sync"] });
  expectSynced(home, own);
  expectWords(run({ name: "doctor", args: ["doctor"] }), ["Checked", "cc", "cx", "oc"]);
}

export function changeAndTakeBack(home: Home, run: Run, counts: Counts): void {
  const gained = workloadOf(tenthOf(counts), "gained");
  const before = home.read(CLAUDE);
  giveToClaude(home, gained);
  run({ name: "sync, pulling a tenth more", args: ["sync"] });
  expectSynced(home, gained);
  run({ name: "undo of that", args: ["undo"] });
  home.expectNo(CODEX, "gained-server");
  // Claude still has them, and the next sync would pull them again.
  home.write({ [CLAUDE]: before });
  for (const name of gained.skillNames) home.remove(`.claude/skills/${name}`);

  home.replace(LIBRARY, "example", "updated");
  run({ name: "sync, updating every server", args: ["sync"] });
  home.expect(CODEX, "@updated/server-main-0");
  home.expectNo(CODEX, "example/server-main");

  home.replace(LIBRARY, '/server-main-0"', '/in-library"');
  home.replace(CLAUDE, '/server-main-0"', '/in-claude"');
  run({ name: "resolve", args: ["resolve", "main-server-0", "--keep", "cc"] });
  home.expect(LIBRARY, "/in-claude");
  expectWords(run({ name: "history", args: ["history"] }), ["init", "import", "undone", "resolve"]);
}

export function addAndRemoveServer(home: Home, run: Run): void {
  run({ name: "mcp add", args: ["mcp", "add", "tickets", "--", "npx", "-y", "tickets-mcp"] });
  home.expect(CODEX, "tickets-mcp");
  run({ name: "mcp remove", args: ["mcp", "remove", "tickets"] });
  home.expectNo(CODEX, "tickets-mcp");
  expectWords(run({ name: "restore, listing", args: ["restore"] }), ["tickets"]);
  run({ name: "restore", args: ["restore", "tickets"] });
  home.expect(CODEX, "tickets-mcp");
}

function giveToClaude(home: Home, { servers, skillFiles }: Workload): void {
  home.addServers(CLAUDE, servers);
  home.write(inFolder(".claude/skills", skillFiles));
}
