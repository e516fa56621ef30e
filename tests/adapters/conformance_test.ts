import { assertEquals, assertStringIncludes } from "@std/assert";
import { claude } from "../../adapters/claude.ts";
import { BUILT_IN } from "../../adapters/mod.ts";
import { pi } from "../../adapters/pi.ts";
import { checkAdapter } from "../../core/model/conformance.ts";
import { SHIPPED_ADAPTERS } from "./support.ts";

for (const adapter of [...BUILT_IN, ...Object.values(SHIPPED_ADAPTERS)]) {
  Deno.test(`${adapter.name} keeps the adapter contract`, () => assertEquals(checkAdapter(adapter), []));
}

Deno.test("Pi with pi-mcp-adapter keeps the adapter contract", () => {
  assertEquals(checkAdapter(pi, { packages: ["npm:pi-mcp-adapter"] }), []);
});

const BROKEN = {
  "apiVersion must be 1": { apiVersion: "1" },
  "update agb": { apiVersion: 2 },
  "launch needs a command": { launch: "claude" },
  'a layout has no "skill"': { locate: () => ({ skill: { dir: "/a" } }) },
  "nameKey must give a string": {
    locate: () => ({ servers: { files: ["/project/a"], format: "json", at: [], nameKey: () => 7 } }),
  },
  "encode: it must give an entry or a reason": { encode: () => undefined },
  "must be functions": { decode: undefined },
  "must be absolute": { locate: () => ({ instructions: "~/AGENTS.md" }) },
  "inside the project": { locate: ({ userHome }) => ({ instructions: `${userHome}/AGENTS.md` }) },
  "servers.format": { locate: () => ({ servers: { files: ["/a"], format: "yaml", at: [] } }) },
  "not in ownedKeys": { ownedKeys: ["command"] },
  "quotes a value": { encode: (server) => ({ unsupported: `cannot write ${JSON.stringify(server)}` }) },
  "in cwd: it reads back as": { encode: (server, context) => claude.encode({ ...server, cwd: undefined }, context) },
  "null, undefined": { encode: () => ({ entry: { command: undefined } }) },
  "malformed entry: it threw": {
    decode: (entry, context) => claude.decode({ ...entry, type: entry.type.trim() }, context),
  },
  "malformed server": { decode: ({ command }) => ({ server: { transport: "stdio", command, args: [], env: {} } }) },
};

for (const [fault, changes] of Object.entries(BROKEN)) {
  Deno.test(`the suite reports "${fault}"`, () => {
    assertStringIncludes(checkAdapter({ ...claude, ...changes }).join("\n"), fault);
  });
}

Deno.test("the suite reports a plugin that exports no object", () => {
  assertEquals(checkAdapter(undefined), ["an adapter must be an object"]);
});
