import { assert, assertEquals, assertStringIncludes } from "@std/assert";
import { ALL, SHARED } from "../support/home.ts";
import { INSTRUCTION_FILES, sharedServers, sharingHome } from "../support/shared.ts";
import { SECRET } from "../web/support.ts";
import { open } from "./support.ts";

Deno.test("the folder opens, and AGENTS.md is edited without losing a version that arrives meanwhile", async () => {
  using home = await sharingHome();
  home.write("bin/xdg-open", '#!/bin/sh\necho "$1" > "$HOME/opened"\n');
  Deno.chmodSync(home.path("bin/xdg-open"), 0o755);
  home.vars.PATH = home.path("bin");
  await using tab = await open(home, { view: "Shared" });
  await tab.sees("About x.");
  await tab.press("Open shared folder");
  await tab.told("Opened the shared folder");
  assertEquals(home.read("opened").trim(), home.path(SHARED));

  await tab.fill("AGENTS.md", "Be brief.\n");
  await tab.page.keyboard.press("Control+s");
  await tab.told("Saved AGENTS.md");
  assertEquals(home.read(INSTRUCTION_FILES.cc), "Be brief.\n");

  await tab.fill("AGENTS.md", "From the page.\n");
  await tab.link("Overview");
  await tab.link("Shared");
  home.write(`${SHARED}/AGENTS.md`, `From an editor, with ${SECRET}\n`);
  await tab.sees("changed on disk");
  await tab.audit();
  await tab.press("Save and sync");
  await tab.told("Saved AGENTS.md");
  assertEquals(home.read(INSTRUCTION_FILES.cx), "From the page.\n");
  await tab.link("Review");
  await tab.link("Set aside");
  await tab.press("Restore AGENTS.md");
  await tab.told("Restored");
  assertEquals(home.read(INSTRUCTION_FILES.cx), `From an editor, with ${SECRET}\n`);
});

Deno.test("servers are added ready-made, by the form and by pasting, and removed, with errors beside their fields", async () => {
  using home = await sharingHome();
  await using tab = await open(home, { view: "Shared" });
  const { page } = tab;
  const dialog = page.getByRole("dialog");
  async function errorAt(name, text) {
    const field = dialog.getByRole("textbox", { name, exact: true }).and(page.locator("[aria-invalid=true]:focus"));
    await tab.sees(text, page.locator(`[id="${await field.getAttribute("aria-describedby")}"]`));
  }
  await tab.press("Add filesystem");
  await tab.told("Added filesystem");
  assert(ALL.every((target) => home.servers(target).filesystem));

  await tab.press("Add a server");
  await tab.press("Add", dialog);
  await errorAt("Name", "Give the server a name");
  await tab.audit();
  await tab.fill("Name", "a");
  await tab.fill("Program", "uvx");
  await tab.fill("Arguments, one per line", "notes-mcp\n--folder\n./my notes\n");
  await tab.press("Add", dialog);
  await errorAt("Name", "already a different server");
  await tab.fill("Name", "notes");
  await page.keyboard.press("Enter");
  await tab.told("Added notes");
  assertEquals(home.servers("cx").notes, { command: "uvx", args: ["notes-mcp", "--folder", "./my notes"] });

  await tab.press("Add a server");
  await tab.fill("Name", "docs");
  await dialog.getByLabel("Address (http)").check();
  await tab.fill("Address", "example.com");
  await tab.press("Add", dialog);
  await errorAt("Address", "must start with http");
  await tab.fill("Address", "https://example.com/mcp");
  await tab.press("Add", dialog);
  await tab.told("Added docs");
  assertEquals(home.servers("cc").docs, { type: "http", url: "https://example.com/mcp" });

  await tab.press("Add a server");
  await dialog.getByLabel("Paste JSON").check();
  await tab.fill("JSON", '{\n"pay": nope }');
  await tab.press("Add", dialog);
  await errorAt("JSON", "Line 2");
  await tab.fill("JSON", `// Ours.\n{ "mcpServers": { "pay": { "command": "node", "env": { "KEY": "${SECRET}" } } } }`);
  await tab.press("Add", dialog);
  await tab.sees("may hold a credential");
  assert(!sharedServers(home).pay);
  await tab.press("Add as it is");
  await tab.told("Added what you pasted");
  assertStringIncludes(home.read(".codex/config.toml"), SECRET);

  await tab.press("Remove pay");
  await tab.told("Removed pay");
  assert(ALL.every((target) => !home.servers(target).pay));
  await home.writesNothing(0, "sync");
});
