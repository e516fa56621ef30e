import { assert, assertEquals, assertStringIncludes } from "@std/assert";
import { CONFIGS, Home, stdio } from "../support/home.ts";
import { homeOn, leftovers, mount, mustRun } from "./support/rigs.ts";

const [CODEX] = CONFIGS.cx;
const LARGE = `# ${"Notes. ".repeat(5700)}\nmodel = "o3"\n`;

function declare(home) {
  home.write(".claude.json", { numStartups: 7 });
  home.skill("skills/review");
  home.profile({ mcps: { docs: stdio("docs.js") }, skills: { review: { path: "~/skills/review" } } });
}

async function assertRefused(home, ...words) {
  const before = home.agentFiles();
  const { code, text } = await home.agb("sync");
  assertEquals(code, 2, text);
  for (const word of words) assertStringIncludes(text, word);
  assertEquals(home.agentFiles(), before);
  assertEquals(leftovers(home), []);
}

Deno.test("a full disk leaves a 40 kB config as it was, and the sync works once there is room", async () => {
  await using drive = await mount("tmpfs", "64k");
  using home = homeOn(drive.dir);
  home.write(CODEX, LARGE);
  home.profile({ targets: ["cx"], mcps: { docs: stdio("docs.js") } });
  await assertRefused(home, "~/.codex/config.toml", "No space left", "Free some space");

  await mustRun(["mount", "-o", "remount,size=1m", drive.dir]);
  await home.sync();
  assert(home.read(CODEX).startsWith(LARGE));
  assertEquals(Object.keys(home.servers("cx")), ["docs"]);
});

Deno.test("one agent's full disk stops the sync for all of them", async () => {
  await using drive = await mount("tmpfs", "64k");
  using small = homeOn(drive.dir);
  using home = new Home();
  small.write("config.toml", LARGE);
  home.link(".codex", small.dir);
  declare(home);
  const before = small.snapshot();
  await assertRefused(home, "No space left");
  assertEquals(small.snapshot(), before);
});

Deno.test("a config that is mounted by itself is refused, and the files swapped before it are put back", async () => {
  using home = new Home({ [CODEX]: "", "outside.toml": 'model = "o3"\n' });
  declare(home);
  await mustRun(["mount", "--bind", home.path("outside.toml"), home.path(CODEX)]);
  try {
    await assertRefused(home, "~/.codex/config.toml", "busy", "Mount its folder instead");
  } finally {
    await mustRun(["umount", home.path(CODEX)]);
  }
});
