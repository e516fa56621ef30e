import { assert, assertEquals } from "@std/assert";
import { buildExecutable } from "../packaging/support/executable.ts";
import { Home } from "../support/home.ts";
import { sharingHome } from "../support/shared.ts";
import { open } from "./support.ts";

async function addReadyServer(home, program) {
  await using tab = await open(home, { view: "Shared", program });
  await tab.press("Add git");
  await tab.told("Added git");
  assertEquals(await tab.page.evaluate("getComputedStyle(document.querySelector('main')).display"), "grid");
}

Deno.test("the page works from the compiled executable", async () => {
  using home = await sharingHome();
  await addReadyServer(home, [await buildExecutable(home.dir)]);
  assertEquals(home.servers("cx").git.command, "uvx");
});

Deno.test("the page works from a kit's bundle, and writes nothing outside the kit", async () => {
  using drive = new Home();
  using home = new Home();
  const made = await home.command(["kit", "init", drive.path("kit")]).output();
  assert(made.success, new TextDecoder().decode(made.stderr));
  const before = home.snapshot();
  await addReadyServer(home, [drive.path("kit/agb")]);
  assert(drive.read("kit/data/homes/cx/config.toml").includes("mcp-server-git"));
  assertEquals(home.snapshot(), before);
});
