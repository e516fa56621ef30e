// What every packaged agb must do, in a project whose own configs would break Deno if it read them.

import { assertEquals } from "@std/assert";
import { VERSION } from "../../../core/model/version.ts";
import { mustRun } from "../../rigs/support/rigs.ts";
import { ALL, stdio } from "../../support/home.ts";

const PROJECT = { "deno.json": "{ broken", "package.json": "{ broken", "deno.lock": "broken" };

const PLUGIN = `import { join } from "node:path";
export default {
  apiVersion: 1,
  id: "later",
  name: "Later",
  locate: ({ userHome }) => ({ servers: { files: [join(userHome, "later.json")], format: "json", at: ["tools"] } }),
  ownedKeys: ["run"],
  encode: ({ command, args }) => ({ entry: { run: [command, ...args].flat() } }),
  decode: () => ({ unsupported: "it is never read back" }),
};
`;

/** Syncs a server into the built-in agents, and into one whose plugin is written only now. */
export async function smokeTest(home, agb, env) {
  for (const [name, text] of Object.entries(PROJECT)) home.write(`project/${name}`, text);
  home.write(".config/agentbridge/plugins/later.js", PLUGIN);
  home.profile({ targets: [...ALL, "later"], mcps: { docs: stdio("docs.js") } });
  const options = { cwd: home.path("project"), clearEnv: true, env };

  assertEquals(await mustRun([...agb, "--version"], options), `agb ${VERSION}\n`);
  await mustRun([...agb, "sync"], options);
  await mustRun([...agb, "sync", "--check"], options);

  for (const target of ALL) assertEquals(Object.keys(home.servers(target)), ["docs"], target);
  assertEquals(home.json("later.json").tools.docs.run, ["node", "docs.js"]);
  assertEquals([...Deno.readDirSync(home.path("project"))].map(({ name }) => name).sort(), Object.keys(PROJECT).sort());
}
