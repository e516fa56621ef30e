import { assertEquals, assertStringIncludes } from "@std/assert";
import { mapValues } from "../../core/model/json.ts";
import { parseText } from "../../core/model/server.ts";
import { fromModule } from "../../core/sources/plugins/import.ts";
import { SHIPPED } from "../../plugins/mod.ts";

/** By id, with their toolkit but unguarded, so that the tests see what the plugins themselves give. */
export const SHIPPED_ADAPTERS = {};
for (const [id, load] of Object.entries(SHIPPED)) SHIPPED_ADAPTERS[id] = fromModule(id, await load()).adapter;

export const ADDRESS = "https://example.com/mcp";

/** A string may refer to variables as in a manifest; a list is a `Text` as it stands. */
const toText = (value) => typeof value === "string" ? parseText(value) : value;

export function stdio({ command = "node", args = [], env = {}, cwd = undefined } = {}) {
  const texts = { command: toText(command), args: args.map(toText), env: mapValues(env, toText) };
  return { transport: "stdio", ...texts, ...(cwd && { cwd: toText(cwd) }) };
}

export function http({ url = ADDRESS, headers = {} } = {}) {
  return { transport: "http", url: toText(url), headers: mapValues(headers, toText) };
}

export function sse(fields = {}) {
  return { ...http(fields), transport: "sse" };
}

/** Functions that each declare one test of an adapter. */
export function casesFor(adapter, { label = adapter.name, ...shared } = {}) {
  const context = { name: "docs", os: "linux", ...shared };
  return {
    writes: (what, server, entry) =>
      Deno.test(`${label} writes ${what}, and reads it back`, () => {
        assertEquals(adapter.encode(server, context), { entry });
        assertEquals(adapter.decode(entry, context), { server });
      }),
    refuses: (what, server, reason, changes = {}) =>
      Deno.test(`${label} refuses ${what}`, () => {
        assertStringIncludes(adapter.encode(server, { ...context, ...changes }).unsupported ?? "", reason);
      }),
    reads: (what, entry, server, switches = {}) =>
      Deno.test(`${label} reads ${what}`, () => assertEquals(adapter.decode(entry, context), { server, ...switches })),
    cannotRead: (what, entry, reason) =>
      Deno.test(`${label} does not pretend to read ${what}`, () => {
        assertStringIncludes(adapter.decode(entry, context).unsupported ?? "", reason);
      }),
  };
}
