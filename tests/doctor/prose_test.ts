import { assertEquals, assertStringIncludes } from "@std/assert";
import { diagnose, homeWith } from "./support.ts";

Deno.test("the user's instructions fail when another file takes their place", async () => {
  using home = homeWith({ ".codex/AGENTS.md": "Ours.\n", ".codex/AGENTS.override.md": "Theirs.\n" });
  assertEquals((await diagnose(home)).brief, ["fail instructions-masked cx"]);
  home.write(".codex/AGENTS.override.md", "Theirs.\nOurs.\n");
  assertEquals((await diagnose(home)).brief, []);
});

Deno.test("a project's AGENTS.md is masked by CLAUDE.md until that imports it", async () => {
  using home = homeWith({ "p/AGENTS.md": "Common.\n", "p/CLAUDE.md": "Special.\n" });
  const { brief, out } = await diagnose(home, "--project", "p");
  assertEquals(brief, ["warn instructions-masked cc", "warn instructions-masked oc pi"]);
  assertStringIncludes(out, "@AGENTS.md");
  home.write("p/CLAUDE.md", "Special.\nSee @AGENTS.md.\n");
  assertEquals((await diagnose(home, "--project", "p")).brief, []);
});

Deno.test("the repository around the current folder is checked without being named", async () => {
  using home = homeWith({
    ".codex/config.toml": "",
    "p/.git/HEAD": "",
    "p/src/x": "",
    "p/AGENTS.md": "x".repeat(40_000),
  });
  const { stdout } = await home.command(["doctor", "--json"], { cwd: home.path("p/src") }).output();
  const { project, findings } = JSON.parse(new TextDecoder().decode(stdout));
  assertEquals([project, findings.map(({ code }) => code)], [home.path("p"), ["instructions-cut"]]);
});

Deno.test("a project's AGENTS.md past the limit of Codex warns, in a sync too, unless that is raised", async () => {
  using home = homeWith({ ".codex/AGENTS.md": "x".repeat(40_000), "p/AGENTS.md": "x".repeat(32 * 1024) });
  const verdicts = async () => [
    (await diagnose(home, "--project", "p")).brief,
    (await home.sync("--project", "p")).warnings.map((warning) => /in Codex, only the first \d+/.exec(warning)?.[0]),
  ];
  assertEquals(await verdicts(), [[], []]);
  home.edit("p/AGENTS.md", (text) => `${text}x`);
  assertEquals(await verdicts(), [["warn instructions-cut cx"], ["in Codex, only the first 32768"]]);
  home.write(".codex/config.toml", "project_doc_max_bytes = 65536\n");
  assertEquals(await verdicts(), [[], []]);
  assertEquals((await diagnose(home)).brief, []);
});

Deno.test("a memory index that two accounts share is too long once", async () => {
  const index = (project) => `.claude/projects/${project}/memory/MEMORY.md`;
  using home = homeWith({ [index("-a")]: "- x\n".repeat(200), [index("-b")]: "- x\n".repeat(201) });
  const accounts = { cc2: { agent: "claude", home: "~/.claude-work" } };
  home.profile({ targets: ["cc", "cc2"], memory: { share: ["cc", "cc2"] } }, { accounts });
  await home.sync();
  const { brief, findings } = await diagnose(home);
  assertEquals([brief, findings[0].places], [["warn memory-index-cut cc cc2"], [home.path(index("-b"))]]);
});

Deno.test("an empty file masks another only in the agents that load it even so", async () => {
  using home = homeWith({ "p/AGENTS.md": "Common.\n", "p/CLAUDE.md": "", "p/AGENTS.override.md": "" });
  assertEquals((await diagnose(home, "--project", "p")).brief, ["warn instructions-masked cx pi"]);
});
