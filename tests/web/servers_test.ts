import { assert, assertEquals, assertStringIncludes } from "@std/assert";
import { readPasted } from "../../core/app/pasted_servers.ts";
import { entry, sharedServers, sharingHome } from "../support/shared.ts";
import { SECRET, serve } from "./support.ts";

Deno.test("pasted JSON is read in the shapes that people copy", () => {
  const one = '{ "command": "npx" }';
  const shapes = [
    `{ "docs": ${one} }`,
    `"docs": ${one},`,
    `// From a README.\n"mcpServers": { "docs": ${one} } // End.`,
    `{ "mcpServers": { /* the docs */ "docs": ${one}, } }`,
    `\`\`\`json\n{ "servers": { "docs": ${one} }, "inputs": [] }\n\`\`\``,
    `{ "mcp": { "servers": { "docs": ${one} } } }`,
  ];
  for (const shape of shapes) assertEquals([...readPasted(shape)], [["docs", { command: "npx" }]], shape);
  assertEquals([...readPasted(one, "mine").keys(), ...readPasted(shapes[0], "mine").keys()], ["mine", "mine"]);
  assertEquals([...readPasted(`{ "mcp": ${one}, "command": ${one} }`).keys()], ["mcp", "command"]);
  assertEquals(readPasted('{ "serverUrl": "https://a.example" }', "a").get("a"), {
    type: "http",
    url: "https://a.example",
  });
});

Deno.test("several pasted servers are added together or not at all", async () => {
  using home = await sharingHome();
  await using page = await serve(home);
  const paste = (servers) => ({ json: JSON.stringify({ mcpServers: servers }) });
  assertEquals((await page.fails("addServers", paste({ d: entry("d"), a: entry("other") }))).code, "name-taken");
  assert(!sharedServers(home).d);
  await page.call("addServers", paste({ d: entry("d"), e: entry("e") }));
  assertEquals(Object.keys(home.servers("cx")), ["a", "b", "c", "d", "e"]);
  await home.writesNothing(0, "sync");
});

Deno.test("a pasted credential needs the user's word, and is never sent back", async () => {
  using home = await sharingHome();
  await using page = await serve(home);
  const json = JSON.stringify({ command: "node", env: { KEY: SECRET } });
  assertStringIncludes((await page.fails("addServers", { name: "d", json })).message, "env KEY");
  assertStringIncludes((await page.fails("addServers", { name: "d", json: `{ "a": ${SECRET} }` })).where, "JSON:1:");
  for (const wrong of ["", "[]", "{}", '{ "a": 1 }', '{ "command": "node" }']) {
    await page.fails("addServers", { json: wrong });
  }
  assert(!sharedServers(home).d);
  await page.call("addServers", { name: "d", json, allowLiteral: true });
  assertEquals(home.servers("cx").d.env, { KEY: SECRET });
});

Deno.test("trust covers only what was reviewed, and the review shows variables but no credential", async () => {
  using home = await sharingHome();
  const env = { API_KEY: "${OTHER_SERVICE_TOKEN}" };
  home.write("shop/.mcp.json", { mcpServers: { db: { ...entry("db", "a\u202Eb"), env } } });
  await using page = await serve(home);
  const project = "~/shop";
  const first = await page.call("reviewProject", { project });
  assertEquals(first.servers[0].lines.slice(2), [
    'args: ["db","a\\u{202e}b"]',
    'env.API_KEY: "${OTHER_SERVICE_TOKEN}"',
  ]);
  home.write("shop/.mcp.json", { mcpServers: { db: entry("db", SECRET) } });
  assertEquals((await page.fails("trust", { project, digest: first.digest })).code, "changed");
  const second = await page.call("reviewProject", { project });
  assertEquals([first.hidesMore, second.hidesMore, second.isTrusted], [false, true, false]);
  await page.call("trust", { project, digest: second.digest });
  assertEquals(await page.call("projects"), [project]);
});
