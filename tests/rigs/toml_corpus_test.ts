// Each valid document of toml-test as Codex's config. AGB_TOML_CORPUS names the folder that holds them.

import { assert, assertEquals } from "@std/assert";
import { join } from "@std/path";
import { readConfig } from "../../core/formats/read.ts";
import { CONFIGS, Home, stdio } from "../support/home.ts";
import { required } from "./support/rigs.ts";

const CORPUS = required("AGB_TOML_CORPUS", "a folder of toml-test's valid files");
const [CONFIG] = CONFIGS.cx;

async function roundTrip(bytes) {
  using home = new Home({ [CONFIG]: bytes });
  const versions = [home.read(CONFIG)];
  for (const docs of [stdio("one.js"), stdio("two.js"), { ...stdio("two.js"), enabled: false }]) {
    home.profile({ targets: ["cx"], mcps: { docs } });
    await home.sync();
    versions.push(home.read(CONFIG));
  }
  const [original, added, updated, disabled] = versions;
  const { mcp_servers: servers, ...rest } = readConfig(added, "toml", CONFIG);
  assertEquals(servers.docs.args, ["one.js"]);
  assertEquals(rest, { ...readConfig(original, "toml", CONFIG) });
  assert(added.startsWith(original), `adding did more than append:\n${added}`);
  assertEquals(updated, original + added.slice(original.length).replace("one.js", "two.js"));
  assertEquals(disabled, original);

  for (const version of [updated, added, original]) {
    await home.ok("undo");
    assertEquals(home.read(CONFIG), version);
  }
  assertEquals(Deno.readFileSync(home.path(CONFIG)), bytes);
}

Deno.test("add, update, disable and undo keep every other byte of each toml-test document", async () => {
  const names = [...Deno.readDirSync(CORPUS)].map(({ name }) => name).filter((name) => name.endsWith(".toml"));
  assert(names.length > 0, `${CORPUS} holds no TOML files`);
  const failures = [];
  for (const name of names.sort()) {
    await roundTrip(Deno.readFileSync(join(CORPUS, name))).catch((error) => failures.push(`${name}: ${error.message}`));
  }
  assert(failures.length === 0, `${failures.length} of ${names.length} failed:\n${failures.join("\n")}`);
});
