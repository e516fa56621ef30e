import { assert, assertEquals, assertStringIncludes } from "@std/assert";
import { makeDemo } from "../../scripts/screenshot_demo.ts";
import { Home, MANIFEST, SHARED, stdio } from "../support/home.ts";
import { entry, inClaude, sharingHome } from "../support/shared.ts";
import { open } from "./support.ts";

Deno.test("the grid shows every kind by account, says why, searches, and follows the files", async () => {
  using home = new Home();
  await makeDemo(home.dir, () => home.ok("sync"));
  await using tab = await open(home);
  const { page } = tab;
  await tab.sees("Review a diff for bugs", tab.row("code-review"));
  await tab.sees("cannot connect to SSE", tab.row("metrics"));
  assertEquals((await page.locator(".group").allInnerTexts()).map((text) => text.split(" ")[0].trim()), [
    "SERVERS",
    "SKILLS",
    "INSTRUCTIONS",
    "MEMORY",
  ]);
  await tab.audit();
  await tab.press("Conflict");
  await tab.sees("edited after the last sync", page.getByRole("dialog"));
  await tab.audit();
  await tab.press("Close");

  await page.getByRole("checkbox").check();
  await tab.sees("2 of 10 items");
  await page.getByRole("checkbox").uncheck();
  await page.getByRole("searchbox").fill("late");
  await tab.sees("1 of 10 items");
  await page.getByRole("searchbox").fill("arrival");
  await tab.sees("Nothing matches");
  inClaude(home, (servers) => servers.arrival = entry("arrival"));
  await tab.sees("To pull", tab.row("arrival"));
  await tab.press("Sync all but conflicts");
  await tab.told("Synced");
  assertEquals(home.servers("cx").arrival.args, ["arrival"]);
});

Deno.test("the keyboard alone moves through the grid, switches an item, and opens and leaves a dialog", async () => {
  using home = await sharingHome();
  await using tab = await open(home);
  const { page, page: { keyboard } } = tab;
  const focused = () => page.evaluate("document.activeElement.ariaLabel ?? document.activeElement.textContent");
  await page.getByRole("checkbox").focus();
  for (const key of ["Tab", "ArrowDown", "ArrowRight", "ArrowRight"]) await keyboard.press(key);
  assertEquals(await focused(), "b for Codex (cx)");
  assertEquals(await page.evaluate("getComputedStyle(document.activeElement).outlineStyle"), "solid");
  await keyboard.press("Space");
  await tab.sees("Off", tab.row("b"));
  assertEquals(Object.keys(home.servers("cx")), ["a", "c"]);

  for (const key of ["ArrowRight", "Enter"]) await keyboard.press(key);
  await tab.sees("switched off for this agent", page.getByRole("dialog"));
  await keyboard.press("Escape");
  await page.getByRole("dialog").waitFor({ state: "detached" });
  assertEquals(await focused(), "Off");
  for (const key of ["ArrowLeft", "Space"]) await keyboard.press(key);
  await tab.told("Switched on b");
  assert(home.servers("cx").b);

  await page.getByRole("switch", { name: "x for Codex (cx)" }).click();
  await tab.sees("Hidden", tab.row("x"));
  assertStringIncludes(home.read(".codex/config.toml"), "enabled = false");
  await tab.press("Undo");
  await page.getByRole("switch", { name: "x for Codex (cx)", checked: true }).waitFor();
  assert(!home.read(".codex/config.toml").includes("enabled = false"));
});

Deno.test("the profile can be chosen, the token leaves the address, and a reload keeps both", async () => {
  using home = await sharingHome();
  home.editJson(MANIFEST, ({ setup }) => setup.profiles.lean = { targets: ["pi"], mcps: { solo: stdio("solo") } });
  await using tab = await open(home, { flags: ["--profile", "lean"] });
  const { page } = tab;
  await tab.press("Sync now");
  await tab.told("Synced");
  assert(home.servers("pi").solo && !home.servers("cc").solo);
  await tab.link("Shared");
  await tab.sees("This profile has no shared folder");
  await page.getByLabel("Profile").selectOption("main");
  await tab.sees("Open shared folder");
  assert(!page.url().includes(tab.token));
  await page.reload();
  await tab.sees("Open shared folder");

  await page.evaluate("sessionStorage.clear()");
  await page.reload();
  await tab.sees("This page needs its key");
  await tab.audit();
  await page.goto(tab.ui.address);
  await tab.row("solo").waitFor();
  await tab.ui.stop();
  await tab.sees("agb does not answer");
});

Deno.test("with no manifest it offers init, and it recovers from a broken one", async () => {
  using home = new Home({ ".claude.json": { mcpServers: { mine: entry("mine") } }, ".codex/config.toml": "" });
  await using tab = await open(home);
  await tab.sees("Unmanaged", tab.row("mine"));
  await tab.audit();
  await tab.press("Gather my set-up");
  await tab.told("Gathered");
  await tab.press("Sync now");
  await tab.told("Synced");
  assertEquals(home.servers("cx").mine.args, ["mine"]);

  const manifest = home.read(MANIFEST);
  home.write(MANIFEST, manifest.replace('"shared":', '"shard":'));
  await tab.sees('the nearest is "shared"');
  await tab.audit();
  home.write(MANIFEST, manifest);
  await tab.sees("Up to date");
});

Deno.test("markup in names, arguments and descriptions shows as text", async () => {
  const markup = "<img src=x onerror=alert(1)>";
  using home = await sharingHome({ targets: ["cc"] });
  for (const file of [`${SHARED}/mcp.json`, "shop/.mcp.json"]) {
    home.write(file, { mcpServers: { [markup]: entry(markup) } });
  }
  home.write(`${SHARED}/skills/x/SKILL.md`, `---\nname: x\ndescription: <b>Bold</b> ${markup}\n---\n`);
  await using tab = await open(home);
  async function showsAsText(...texts) {
    for (const text of texts) await tab.sees(text);
    assertEquals(await tab.page.locator("main img, main b").count(), 0);
  }
  await showsAsText(`<b>Bold</b> ${markup}`, `${markup}node`);
  await tab.link("Shared");
  await showsAsText("Ready servers", `<b>Bold</b> ${markup}`);
  await tab.link("Review");
  await showsAsText("Pending changes", markup);
  await tab.link("Project");
  await tab.fill("Project folder", "shop");
  await tab.press("Open");
  await showsAsText(`args: ["${markup}"]`);
});
