import { assert, assertEquals, assertStringIncludes } from "@std/assert";
import { agbWith, CANARY, homeWith, keyed, setSecret, statusOf, STORE } from "../bridge/auth_support.ts";
import { Home, MANIFEST } from "../support/home.ts";
import { bundled } from "./support/faulting.ts";
import { homeOn, mount, mustRun, rig } from "./support/rigs.ts";

const SERVERS = { s: keyed("https://example.com/mcp") };
const SET = ["mcp", "secret", "set", "s", "key"];

Deno.test("on exFAT the store is encrypted from its first byte, and stays so on another drive", async () => {
  await using drive = await mount("exfat", "64M");
  using home = homeOn(drive.dir);
  home.write(MANIFEST, { version: 1, mcpServers: SERVERS });
  assertStringIncludes((await agbWith(home, SET, { input: CANARY })).text, "Set AGB_PASSPHRASE");
  assertStringIncludes((await agbWith(home, SET, { input: CANARY, answers: ["one", "two"] })).text, "differ");
  assert(!home.exists(STORE));
  assertEquals((await agbWith(home, SET, { input: CANARY, answers: ["right", "right"] })).code, 0);
  assert(!JSON.stringify(home.snapshot()).includes(CANARY));

  home.vars.AGB_PASSPHRASE = "wrong";
  await home.writesNothing(2, "mcp", "secret", "delete", "s", "key");
  home.vars.AGB_PASSPHRASE = "right";
  await Promise.all(["a", "b", "c"].map((name) => setSecret(home, "s", name, CANARY)));
  assertEquals((await home.run("mcp", "secret", "list")).secrets.length, 4);

  using copy = homeWith(SERVERS);
  copy.write(STORE, home.read(STORE));
  copy.vars.AGB_PASSPHRASE = "right";
  await setSecret(copy, "s", "d", CANARY);
  assertEquals((await statusOf(copy, "s")).authorized, true);
  assert(!JSON.stringify(copy.snapshot()).includes(CANARY));
});

for (const fault of ["KILL", "ENOSPC"]) {
  Deno.test(`${fault} at each write of secret set leaves the store whole`, async () => {
    using home = homeWith(SERVERS);
    using work = new Home({ value: "new" });
    await setSecret(home, "s", "other", "kept");
    await setSecret(home, "s", "key", "old");
    await mustRun(["cp", "-a", home.dir, work.path("start")]);
    const { agb, options } = await bundled(home, work);
    const setup = 'rm -rf "$HOME"; cp -a start "$HOME"';
    const keep = 'echo >>count; cp -a "$HOME" "outcome-$(wc -l <count)"';
    const command = ["sh", "-c", 'exec "$@" <value', "sh", ...agb, ...SET];
    const log = await mustRun([rig("inject"), fault, home.dir, setup, keep, ...command], options);

    const stored = () => home.json(STORE).secrets.map(({ value }) => value).join();
    const outcomes = new Set();
    for (const [line, number, code] of log.matchAll(/^(\d+)\/\d+ .* rc=(\d+) .*$/gm)) {
      home.remove("");
      Deno.renameSync(work.path(`outcome-${number}`), home.dir);
      assert(stored() === "kept,new" || (code !== "0" && stored() === "kept,old"), line);
      outcomes.add(stored());
      await setSecret(home, "s", "key", "next");
      assertEquals(stored(), "kept,next", line);
      assertEquals(Object.keys(home.snapshot()).filter((path) => path.endsWith(".new")), [], line);
    }
    assertEquals(outcomes.size, 2, log);
  });
}
