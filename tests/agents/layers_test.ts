import { assert, assertEquals } from "@std/assert";
import { join } from "@std/path";
import { assertDelivered } from "./support/expect.ts";
import { ORIGIN } from "./support/mock_mcp.ts";
import { stdioMock, sync } from "./support/sandbox.ts";
import { AGB, mustRunOffline, sandboxWithAgents } from "./support/through_agb.ts";

const ACCOUNTS = { work: { agent: "opencode", home: "~/work" } };

Deno.test("an OpenCode account gets no key and no server of the default one, however it is started", async () => {
  using sandbox = sandboxWithAgents();
  const mcps = {
    a: { transport: "http", url: `${ORIGIN}/http/home`, headers: { "X-Key": "home-key" } },
    b: { transport: "stdio", ...stdioMock(sandbox, "b") },
    c: { transport: "stdio", ...stdioMock(sandbox, "c") },
  };
  const url = `${ORIGIN}/http/work`;
  const declare = (inWork) =>
    sync(sandbox, { targets: ["oc", "work"], mcps, overrides: { work: { mcps: inWork } } }, ACCOUNTS);
  const greeted = ({ seen }) => [...new Set(seen.map(({ tag }) => tag))].sort();
  const byHand = (...args) =>
    mustRunOffline(sandbox, ["opencode", ...args], { env: { OPENCODE_CONFIG_DIR: join(sandbox.home, "work") } });
  const throughAgb = (target) => mustRunOffline(sandbox, [...AGB, "run", target, "--", "mcp", "list"]);

  await declare({ a: { url, headers: { "X-Key": null } }, b: { enabled: false } });
  assertEquals(greeted(await throughAgb("work")), ["c"]);
  assertEquals(greeted(await byHand("mcp", "list")), ["c"]);
  assert(!(await byHand("debug", "config")).output.includes(url));
  assertEquals(greeted(await throughAgb("oc")), ["b", "c", "home"]);

  await declare({ a: { enabled: false }, a2: { transport: "http", url } });
  const renamed = await throughAgb("work");
  assertEquals(greeted(renamed), ["b", "c", "work"]);
  assertDelivered(renamed, "work", { headers: { "x-key": undefined } });

  await declare({ a: { url, headers: { "X-Key": "work-key" } }, a2: { transport: "http", url, enabled: false } });
  assertDelivered(await throughAgb("work"), "work", { headers: { "x-key": "work-key" } });
});
