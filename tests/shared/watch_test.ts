import { assertEquals } from "@std/assert";
import { delay } from "../../core/host/timing.ts";
import { Home, MANIFEST, SHARED, until } from "../support/home.ts";
import { entry, inClaude, sharingHome } from "../support/shared.ts";

Deno.test("sync --watch follows changes, outlives a broken edit, and is not set off by its own writes", async () => {
  using home = await sharingHome();
  const watcher = home.command(["sync", "--watch"]).spawn();
  let said = "";
  const reading = [watcher.stdout, watcher.stderr].map(async (stream) => {
    for await (const text of stream.pipeThrough(new TextDecoderStream())) said += text;
  });
  try {
    await until(() => said.includes("Watching"), "the first sync");
    for (let edit = 0; edit < 5; edit++) home.write(".claude/CLAUDE.md", `Edit ${edit}.\n`);
    await until(() => home.read(".codex/AGENTS.md") === "Edit 4.\n", "the instructions");

    const manifest = home.read(MANIFEST);
    home.write(MANIFEST, "{");
    await until(() => said.includes("error:"), "the broken manifest");
    home.write(MANIFEST, manifest);
    inClaude(home, (servers) => servers.fresh = entry());
    await until(() => home.servers("pi").fresh, "the server");
    home.skill(".codex/skills/made");
    await until(() => home.exists(".gemini/config/skills/made"), "a skill in a folder that did not exist");
    home.write(`${SHARED}/skills/made/more.md`, "more");
    await until(() => home.exists(".gemini/config/skills/made/more.md"), "an edit to that skill");
    await until(() => /update +skill +made +~.\.gemini[^]*^Made/m.test(said), "its report");

    const [files, output] = [home.snapshot({ stamps: true }), said];
    await new Promise((resolve) => setTimeout(resolve, 800));
    assertEquals([home.snapshot({ stamps: true }), said], [files, output]);
  } finally {
    watcher.kill();
    await Promise.all([watcher.status, ...reading]);
  }
});

Deno.test("sync --watch follows a shared folder whose name is like those of agb's temporary files", async () => {
  using home = new Home({ ".agb-shared/AGENTS.md": "One.\n" });
  home.profile({ targets: ["cx"], shared: "~/.agb-shared" });
  await using _watcher = home.command(["sync", "--watch"], { stdout: "null", stderr: "null" }).spawn();
  await until(() => home.exists(".codex/AGENTS.md"), "the first sync");
  // The sync that follows a new watch would find the first edit anyway.
  for (const text of ["Two.\n", "Three.\n", "Four.\n"]) {
    await delay(500);
    home.write(".agb-shared/AGENTS.md", text);
    await until(() => home.read(".codex/AGENTS.md") === text, "the edit");
  }
});
