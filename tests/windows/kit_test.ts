import { assert, assertEquals } from "@std/assert";
import { copySync } from "@std/fs";
import { join } from "@std/path";
import { skillText } from "../support/home.ts";
import { ON_WINDOWS, projectName, WindowsHome } from "./support/windows_home.ts";

/** Two drives on which the test may make a folder, such as `E:,F:`. Without them the kit moves within one drive. */
const DRIVES = Deno.env.get("AGB_TEST_DRIVES")?.split(",") ?? [];

function stickOn(drive) {
  const stick = new WindowsHome();
  if (!drive) return stick;
  Deno.removeSync(stick.dir);
  stick.dir = Deno.makeTempDirSync({ prefix: "agb-test-", dir: `${drive}\\` });
  return stick;
}

Deno.test("a kit runs through agb.cmd, and keeps its items and memory on another drive", ON_WINDOWS, async () => {
  using host = new WindowsHome();
  using first = stickOn(DRIVES[0]);
  using second = stickOn(DRIVES[1]);
  const KIT = "my kit (2)";
  async function launch(stick, expected, ...args) {
    const { code, out, text } = await host.start(stick.path(KIT, "agb.cmd"), args);
    assertEquals(code, expected, text);
    return out;
  }
  const claudeHome = join(KIT, "data/homes/cc");
  const index = (stick) => join(claudeHome, "projects", projectName(stick.path(KIT, "app")), "memory/MEMORY.md");
  host.installAgent();
  await host.ok("kit", "init", first.path(KIT));
  const untouched = host.snapshot({ stamps: true });

  first.skill(`${KIT}/data/shared/skills/s`);
  first.write(`${KIT}/app/README.md`, "");
  first.write(index(first), "- fact\n");
  await launch(first, 0, "mcp", "add", "playwright");
  await launch(first, 0, "sync");
  assertEquals(first.json(`${claudeHome}/.claude.json`).mcpServers.playwright.command, "cmd");
  assert(!first.exists(`${KIT}/data/cache/node_compat_bin`));

  if (DRIVES.length === 0) Deno.renameSync(first.path(KIT), second.path(KIT));
  else {
    copySync(first.path(KIT), second.path(KIT));
    first.remove(KIT);
  }
  const { changes } = JSON.parse(await launch(second, 0, "sync", "--json"));
  assertEquals(changes.filter(({ status }) => status !== "unchanged").map(({ kind }) => kind), ["memory"]);
  assertEquals(second.read(index(second)), "- fact\n");
  assertEquals(second.read(`${claudeHome}/skills/s/SKILL.md`), skillText("s"));

  await launch(second, 0, "mcp", "remove", "playwright");
  assertEquals(second.json(`${claudeHome}/.claude.json`).mcpServers, {});
  const started = JSON.parse(await launch(second, 7, "run", "cc", "--", "-p", "a b"));
  assertEquals(started, { args: ["-p", "a b"], home: second.path(claudeHome) });
  await launch(second, 0, "undo");
  assert(second.json(`${claudeHome}/.claude.json`).mcpServers.playwright);
  assertEquals(host.snapshot({ stamps: true }), untouched);
});
