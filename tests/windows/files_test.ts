import { assert, assertEquals, assertStringIncludes } from "@std/assert";
import { CONFIGS, MANIFEST, SHARED, skillText, stdio, until } from "../support/home.ts";
import { INSTRUCTION_FILES, SKILL_DIRS } from "../support/shared.ts";
import { ON_WINDOWS, projectName, WindowsHome } from "./support/windows_home.ts";

const [CODEX] = CONFIGS.cx;
const SETTINGS = '# Mine.\r\nmodel = "o3"\r\n';

Deno.test(
  "skills and instructions go both ways, with links or without, and undo takes all back",
  ON_WINDOWS,
  async () => {
    using home = new WindowsHome({ [CODEX]: SETTINGS, [`${SHARED}/AGENTS.md`]: "Be kind.\r\n" });
    home.skill(`${SHARED}/skills/s`);
    home.profile({ shared: "shared", mcps: { a: stdio() } });
    const before = home.agentFiles();
    await home.sync();
    assert(home.read(CODEX).startsWith(SETTINGS) && !/[^\r]\n/.test(home.read(CODEX)));
    for (const dir of Object.values(SKILL_DIRS)) assertEquals(home.read(`${dir}/s/SKILL.md`), skillText("s"));
    await home.ok("undo");
    assertEquals(home.agentFiles(), before);

    await home.sync();
    home.skill(`${SKILL_DIRS.cc}/s`, "Do it better.");
    home.skill(`${SKILL_DIRS.cx}/made`);
    home.write(INSTRUCTION_FILES.cx, "Be brief.\r\n");
    await home.sync();
    assertEquals(home.read(`${SKILL_DIRS.pi}/s/SKILL.md`), skillText("s", "Do it better."));
    assertEquals(home.read(`${SKILL_DIRS.pi}/made/SKILL.md`), skillText("made"));
    assertEquals(home.read(INSTRUCTION_FILES.cc), "Be brief.\r\n");

    home.remove(`${SHARED}/skills/s`);
    await home.sync();
    assert(!home.exists(`${SKILL_DIRS.cc}/s`));
    await home.ok("restore", "s");
    assertEquals(home.read(`${SKILL_DIRS.cc}/s/SKILL.md`), skillText("s", "Do it better."));
  },
);

Deno.test("two accounts share their memory, with links or without", ON_WINDOWS, async () => {
  const [first, second] = [".claude", "work"].map((dir) => `${dir}/projects/${projectName("C:\\app")}/memory`);
  using home = new WindowsHome({ [`${first}/MEMORY.md`]: "- a\n", [`${second}/MEMORY.md`]: "- b\n" });
  home.profile({ targets: ["cc", "work"], memory: { share: ["cc", "work"] } }, {
    accounts: { work: { agent: "claude", home: "~\\work" } },
  });
  await home.sync();
  home.write(`${second}/topics/fact.md`, "Fact.\n");
  await home.sync();
  for (const dir of [first, second]) {
    assertEquals([home.read(`${dir}/MEMORY.md`), home.read(`${dir}/topics/fact.md`)], ["- a\n- b\n", "Fact.\n"]);
  }
});

Deno.test("a path is the same with either slash and in any case", ON_WINDOWS, async () => {
  using home = new WindowsHome({ "work/.keep": "", "app/.mcp.json": { mcpServers: { tool: { command: "x" } } } });
  home.skill("my skills/s");
  home.skill("app/.agents/skills/p");
  const declare = (spell) =>
    home.profile(
      { targets: ["work"], mcps: { a: stdio() }, skills: { s: { path: spell(home.path("my skills/s")) } } },
      {
        accounts: { work: { agent: "claude", home: spell(home.path("work")) } },
      },
    );
  declare((path) => path);
  await home.sync();
  await home.ok("trust", home.path("app"), "--yes");
  await home.sync("--project", ".\\app\\");
  assertEquals(home.read("app/.claude/skills/p/SKILL.md"), skillText("p"));

  for (
    const spell of [(path) => path.replaceAll("\\", "/"), (path) => path.toLowerCase(), (path) => path.toUpperCase()]
  ) {
    declare(spell);
    const { status } = await home.run("sync", "--prune", "--config", spell(home.path(MANIFEST)));
    assertEquals(status, { "work a": "unchanged", "work s": "unchanged" });
    await home.writesNothing(0, "sync", "--project", spell(home.path("app")));
  }
});

/** Opens a file as a scanner does, so that it cannot be replaced. Disposing of the result closes it. */
function hold(path) {
  const { symbols: kernel } = Deno.dlopen("kernel32.dll", {
    CreateFileW: { parameters: ["buffer", "u32", "u32", "pointer", "u32", "u32", "pointer"], result: "pointer" },
    CloseHandle: { parameters: ["pointer"], result: "i32" },
  });
  const [GENERIC_READ, SHARE_READ_AND_WRITE, OPEN_EXISTING] = [0x80000000, 3, 3];
  const name = Uint16Array.from(`${path}\0`, (unit) => unit.charCodeAt(0));
  const handle = kernel.CreateFileW(name, GENERIC_READ, SHARE_READ_AND_WRITE, null, OPEN_EXISTING, 0, null);
  return { [Symbol.dispose]: () => kernel.CloseHandle(handle) };
}

const HOLDS_FILES = { ...ON_WINDOWS, sanitizeResources: false };

Deno.test("a rename that an open file blocks for 300 ms is tried again", HOLDS_FILES, async () => {
  using home = new WindowsHome({ [CODEX]: SETTINGS });
  home.profile({ targets: ["cx"], mcps: { a: stdio() } });
  let syncing;
  {
    using _scanner = hold(home.path(CODEX));
    syncing = home.agb("sync");
    await until(() => [...Deno.readDirSync(home.path(".codex"))].length > 1, "the staged config");
    await new Promise((resolve) => setTimeout(resolve, 300));
    assertEquals(home.read(CODEX), SETTINGS);
  }
  const { code, text } = await syncing;
  assertEquals([code, Object.keys(home.servers("cx"))], [0, ["a"]], text);
});

Deno.test("a file that stays open fails the sync, and every agent is left as it was", HOLDS_FILES, async () => {
  using home = new WindowsHome({ [CODEX]: SETTINGS, ".claude.json": { numStartups: 7 } });
  home.profile({ mcps: { a: stdio() } });
  const before = home.agentFiles();
  using _editor = hold(home.path(CODEX));
  const { code, text } = await home.agb("sync");
  assertEquals([code, home.agentFiles()], [2, before], text);
  assertStringIncludes(text, "~\\.codex\\config.toml");
  assertStringIncludes(text, "has it open");
});
