import { assert, assertEquals } from "@std/assert";
import { MANIFEST, SHARED, stdio } from "../support/home.ts";
import { entry, inClaude, sharedServers, sharingHome } from "../support/shared.ts";
import { SECRET } from "../web/support.ts";
import { open } from "./support.ts";

Deno.test("the plan shows masked diffs, and a sync is found in the history and undone", async () => {
  using home = await sharingHome({ mcps: { old: stdio("old") } });
  await using tab = await open(home, { view: "Review" });
  await tab.sees("Nothing is pending");
  home.editJson(`${SHARED}/mcp.json`, ({ mcpServers }) => mcpServers.a.env = { KEY: SECRET });
  home.editJson(MANIFEST, ({ setup }) => delete setup.profiles.main.mcps);
  await tab.sees('+ env.KEY: "•••"');
  await tab.sees("Orphaned");
  await tab.audit();
  const before = home.agentFiles();
  await tab.press("Sync and remove orphans");
  await tab.told("Synced");
  assertEquals([home.servers("cx").a.env, home.servers("cx").old], [{ KEY: SECRET }, undefined]);

  await tab.link("History");
  await tab.sees("Removed old");
  await tab.audit();
  await tab.press("Undo");
  await tab.told("Taken back");
  await tab.sees("Undone");
  assertEquals(home.agentFiles(), before);

  home.edit(".codex/config.toml", (text) => text.replace('["b"]', '["mine"]'));
  await tab.press("Undo");
  await tab.told("has changed since that sync");
  await tab.press("Undo the rest");
  await tab.told("Taken back");
  assertEquals(Object.keys(home.servers("cx")), ["b"]);
});

Deno.test("conflicts stand side by side, each way out works, and the loser can be restored", async () => {
  using home = await sharingHome();
  home.edit(".codex/config.toml", (text) => text.replace('["a"]', '["mine"]').replace('["b"]', '["slip"]'));
  const secretive = { command: "node", env: { KEY: SECRET } };
  inClaude(home, (servers) => Object.assign(servers, { pay: secretive, open: secretive, own: secretive }));
  await using tab = await open(home, { view: "Review" });
  await tab.link("Conflicts");
  const sides = tab.item(/^a /).getByRole("group");
  await tab.sees('["a"]', sides.first());
  await tab.sees('["mine"]', sides.last());
  assertEquals((await sides.first().boundingBox()).y, (await sides.last().boundingBox()).y);
  await tab.audit();
  const ways = {
    a: "Keep cx’s version",
    b: "Keep the shared version",
    pay: "Share with a variable",
    open: "Share the value itself",
    own: "Leave it to cc",
  };
  for (const [name, way] of Object.entries(ways)) {
    const item = tab.item(new RegExp(`^${name} `));
    await tab.press(way, item);
    await tab.told(`Settled ${name}`);
  }
  assertEquals([home.servers("cc").a.args, home.servers("cx").b.args], [["mine"], ["b"]]);
  const { pay, own } = sharedServers(home);
  assertEquals([pay.env, home.servers("cx").open.env, own], [{ KEY: "${KEY}" }, { KEY: SECRET }, undefined]);
  assertEquals(home.servers("cc").own, secretive);

  await tab.link("Set aside");
  await tab.sees("The version in cx");
  await tab.audit();
  await tab.press("Restore b");
  await tab.told("Restored b");
  assertEquals(home.servers("cc").b.args, ["slip"]);
});

Deno.test("unmanaged items are imported, and the doctor's findings follow the files", async () => {
  const mcpServers = { mine: entry("mine"), more: entry("more"), most: { command: "nowhere" } };
  using home = await sharingHome({}, {}, { ".pi/agent/mcp.json": { mcpServers } });
  await using tab = await open(home, { view: "Review" });
  await tab.link("Import");
  await tab.sees("In Pi (pi)");
  await tab.audit();
  await tab.press("Import", tab.item("mine"));
  await tab.told("Imported mine");
  assert(sharedServers(home).mine && !sharedServers(home).more);
  await tab.press("Import all");
  await tab.sees("Nothing to import");
  await tab.link("Pending");
  await tab.press("Sync now");
  await tab.told("Synced");
  assert(Object.keys(mcpServers).every((name) => home.servers("cx")[name]));

  await tab.link("Doctor");
  await tab.sees("not on PATH");
  home.write(`${SHARED}/skills/x/SKILL.md`, "No front matter.\n");
  await tab.sees("front matter");
  await tab.audit();
});

Deno.test("a diff shows a line that is added or removed although its like stays", async () => {
  using home = await sharingHome();
  home.write(`${SHARED}/AGENTS.md`, "Ask first.\nBe kind.\nAsk first.\n");
  await home.sync();
  home.write(`${SHARED}/AGENTS.md`, "Ask first.\nBe kind.\n");
  await using tab = await open(home, { view: "Review" });
  await tab.sees("− Ask first.");
});
