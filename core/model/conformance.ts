// One suite for every adapter, built in or from a plugin. It checks the contract, not any agent's format.

import type { Adapter, Entry, EntryContext, Location, Os, Unsupported } from "./adapter.ts";
import { checkDecoded, checkEncoded, checkLayout, checkShape, isFilled, readsBackAs } from "./contract.ts";
import { type Json, type JsonObject, mapValues, sameValue } from "./json.ts";
import { messageOf } from "./problem.ts";
import type { RemoteServer, Server, StdioServer, Text } from "./server.ts";

const SYSTEMS: readonly Os[] = ["linux", "darwin", "windows"];

/** Part of every sample's literals, to catch a reason that quotes one. */
const CANARY = "c4nary";

const LITERALS = ["", "pa$word", "$$", "!x", "~/x", "${X}", "$env:X", "{env:X}", "{file:x}", 'é "a" \\ b', "a\nb"];
const VALUES: Record<string, Text> = {
  ...Object.fromEntries(
    LITERALS.map((literal) => [`the literal ${JSON.stringify(literal)}`, literal ? [literal + CANARY] : []]),
  ),
  "a variable of the same name": [{ env: "KEY" }],
  "a variable of another name": [{ env: "OTHER" }],
  "a variable with a default": [{ env: "KEY", default: CANARY }],
  "a variable inside text": [`${CANARY}$`, { env: "KEY" }, "s"],
};

const STDIO: StdioServer = { transport: "stdio", command: [CANARY], args: [], env: {} };
const HTTP: RemoteServer = { transport: "http", url: [`https://example.com/${CANARY}`], headers: {} };
const JUNK: Json[] = [null, true, 7, "", "x", [], [7], [null], ["x"], {}, { x: 7 }, { x: null }, [{}]];

/** The faults found in an adapter, each as a sentence. `settings` is passed on as `EntryContext.settings`. */
export function checkAdapter(adapter: Adapter, settings?: JsonObject): string[] {
  const malformed = checkShape(adapter);
  if (malformed.length > 0) return malformed;
  const faults = SYSTEMS.flatMap((os) => {
    const context = { name: "sample", os, settings };
    return [
      ...Object.entries(locations(os)).flatMap(([what, at]) =>
        attempt(`locate, ${what}`, () => checkLocate(adapter, at))
      ),
      ...samples().flatMap(([what, server]) => attempt(what, () => checkServer(adapter, server, context))),
      ...attempt("decode of a malformed entry", () => checkJunk(adapter, context)),
    ];
  });
  return [...new Set(faults)];
}

function attempt(subject: string, check: () => string | undefined): string[] {
  try {
    const fault = check();
    return fault ? [`${subject}: ${fault}`] : [];
  } catch (error) {
    return [`${subject}: it threw: ${messageOf(error)}`];
  }
}

function locations(os: Os): Record<string, Location> {
  const at: Location = { userHome: "/user", env: {}, os };
  return {
    "by default": at,
    "for an account": { ...at, home: "/account" },
    "for a project": { ...at, project: "/project" },
  };
}

function checkLocate(adapter: Adapter, at: Location): string | undefined {
  const layout = adapter.locate(at);
  const fault = checkLayout(layout, at);
  if (fault) return fault;
  if (!sameValue(layout, adapter.locate(at))) return "two calls gave different layouts";
  const { servers, memory } = layout;
  if (servers?.nameKey && !isFilled(servers.nameKey("sample"))) return "servers.nameKey must give a string";
  if (memory && !isFilled(memory.projectName("/project"))) return "memory.projectName must give a string";
}

function samples(): [string, Server][] {
  const inEachField = Object.entries(VALUES).flatMap(([what, value]): [string, Server][] => [
    [`${what} in the command`, { ...STDIO, command: value.length ? value : [CANARY] }],
    [`${what} in an argument`, { ...STDIO, args: [["-v"], value] }],
    [`${what} in env`, { ...STDIO, env: { KEY: value } }],
    [`${what} in cwd`, { ...STDIO, cwd: value.length ? value : [CANARY] }],
    [`${what} in a header`, { ...HTTP, headers: { "X-Key": value } }],
  ]);
  return [
    ["a stdio server", STDIO],
    ["an HTTP server", HTTP],
    ["an SSE server", { ...HTTP, transport: "sse" }],
    ["a bearer token", { ...HTTP, headers: { Authorization: ["Bearer ", { env: "TOKEN" }] } }],
    ["a variable in the address", { ...HTTP, url: [`https://example.com/${CANARY}/`, { env: "KEY" }] }],
    ...inEachField,
  ];
}

function checkServer(adapter: Adapter, server: Server, context: EntryContext): string | undefined {
  const given = structuredClone(server);
  const encoded = adapter.encode(given, context);
  if (!sameValue(given, server)) return "encode changed the server that it was given";
  const malformed = checkEncoded(encoded, adapter.ownedKeys);
  if (malformed) return `encode: ${malformed}`;
  if ("unsupported" in encoded) return checkReason(encoded);
  const { entry } = encoded;

  const decoded = adapter.decode(structuredClone(entry), context);
  const unreadable = checkDecoded(decoded);
  if (unreadable) return `decode: ${unreadable}`;
  if ("unsupported" in decoded) return "decode refuses what encode wrote";
  if (decoded.disabled) return "encode wrote an entry that is switched off";
  if (!readsBackAs(server, decoded.server)) return `it reads back as ${JSON.stringify(decoded.server)}`;
  if (!sameValue(adapter.encode(decoded.server, context), encoded)) return "a second encode gives another entry";
  const tuned = adapter.decode({ ...entry, someOptionOfTheAgent: 30 }, context);
  if (!sameValue(tuned, decoded)) return "a key that agb does not own changes what decode gives";
}

function checkJunk(adapter: Adapter, context: EntryContext): string | undefined {
  const valid = [STDIO, HTTP].map((server) => adapter.encode(structuredClone(server), context))
    .flatMap((encoded) => checkEncoded(encoded, adapter.ownedKeys) || "unsupported" in encoded ? [] : [encoded.entry]);
  const spoil = (entry: Entry, junk: Json): Entry[] => [
    mapValues(entry, () => junk),
    ...adapter.ownedKeys.map((key) => ({ ...entry, [key]: junk })),
  ];
  for (const entry of [{}, ...valid].flatMap((entry) => JUNK.flatMap((junk) => spoil(entry, junk)))) {
    const decoded = adapter.decode(structuredClone(entry), context);
    const fault = checkDecoded(decoded) ?? ("unsupported" in decoded && checkReason(decoded));
    if (fault) return `${fault}, given ${JSON.stringify(entry)}`;
  }
}

function checkReason({ unsupported }: Unsupported): string | undefined {
  if (unsupported.includes(CANARY)) return "the reason quotes a value, which could be a credential";
}
