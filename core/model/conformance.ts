// One suite for every adapter, built in or from a plugin. It checks the contract, not any agent's format.

import type { Adapter, Entry, EntryContext, Format, Layout, Location, Os } from "./adapter.ts";
import { canonical, isObject, type Json, type JsonObject, mapValues, sameValue } from "./json.ts";
import { messageOf } from "./problem.ts";
import type { RemoteServer, Server, StdioServer, Text } from "./server.ts";

const FORMATS: readonly Format[] = ["json", "jsonc", "jsonc-template", "toml"];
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

export function checkShape(adapter: Adapter): string[] {
  if (!isObject(adapter as unknown)) return ["an adapter must be an object"];
  const { apiVersion, id, name, target = id, ownedKeys, locate, encode, decode } = adapter;
  const isName = (value: unknown): boolean => isFilled(value) && /^[\w-]+$/.test(value);
  const rules: Record<string, boolean> = {
    "apiVersion must be 1": apiVersion === 1,
    "id and target must hold only letters, digits, _ and -": isName(id) && isName(target),
    "name must be a string": isFilled(name),
    "ownedKeys must be a list of strings": Array.isArray(ownedKeys) && ownedKeys.every(isFilled),
    "locate, encode and decode must be functions": [locate, encode, decode].every((f) => typeof f === "function"),
  };
  return Object.keys(rules).filter((rule) => !rules[rule]);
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
  const layout: Layout = adapter.locate(at);
  const { home, servers, skills, instructions, memory } = layout;
  if (!sameValue(layout, adapter.locate(at))) return "two calls gave different layouts";
  if (servers && !FORMATS.includes(servers.format)) return `servers.format must be one of ${FORMATS.join(", ")}`;
  if (servers && !(servers.files?.length && Array.isArray(servers.at))) return "servers needs files and at";
  if (skills && !skills.dir) return "skills needs a dir";
  const paths = [home, ...(servers?.files ?? []), skills?.dir, instructions, memory?.projectsDir]
    .filter((path) => path !== undefined).map((path) => path.replaceAll("\\", "/"));
  if (!paths.every((path) => /^([A-Za-z]:)?\//.test(path))) return "every path must be absolute";
  const isInside = (path: string): boolean => `${path}/`.startsWith(`${at.project}/`) && !path.includes("/../");
  if (at.project && !paths.every(isInside)) return "every path must be inside the project";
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
  if ("unsupported" in encoded) return checkReason(encoded.unsupported);
  const { entry } = encoded;
  if (!isObject(entry)) return "encode must give an entry or a reason";
  if (!isStorable(entry)) return "the entry holds null, undefined or another value that not every format can store";
  const unowned = Object.keys(entry).find((key) => !adapter.ownedKeys.includes(key));
  if (unowned) return `encode writes "${unowned}", which is not in ownedKeys`;

  const decoded = adapter.decode(structuredClone(entry), context);
  if ("unsupported" in decoded) return "decode refuses what encode wrote";
  if (decoded.disabled) return "encode wrote an entry that is switched off";
  // An agent that finds the transport by trying has one shape for both, which reads back as HTTP.
  const same = sameValue(decoded.server, server) ||
    (server.transport === "sse" && sameValue(decoded.server, { ...server, transport: "http" }));
  if (!same) return `it reads back as ${canonical(decoded.server)}`;
  if (!sameValue(adapter.encode(decoded.server, context), encoded)) return "a second encode gives another entry";
  const tuned = adapter.decode({ ...entry, someOptionOfTheAgent: 30 }, context);
  if (!sameValue(tuned, decoded)) return "a key that agb does not own changes what decode gives";
}

function checkJunk(adapter: Adapter, context: EntryContext): string | undefined {
  const valid = [STDIO, HTTP].map((server) => adapter.encode(server, context))
    .flatMap((encoded) => "entry" in encoded ? [encoded.entry] : []);
  const entries = [{}, ...valid].flatMap((entry): Entry[] =>
    JUNK.flatMap((
      junk,
    ) => [mapValues(entry, () => junk), ...adapter.ownedKeys.map((key) => ({ ...entry, [key]: junk }))])
  );
  for (const entry of entries) {
    const decoded = adapter.decode(entry, context);
    const fault = "unsupported" in decoded
      ? checkReason(decoded.unsupported)
      : !isServer(decoded.server) && `it gives a malformed server for ${JSON.stringify(entry)}`;
    if (fault) return fault;
  }
}

function checkReason(reason: unknown): string | undefined {
  if (!isFilled(reason)) return "a refusal needs a reason";
  if (reason.includes(CANARY)) return "the reason quotes a value, which could be a credential";
}

function isServer(server: Server): boolean {
  const isText = (value: unknown): boolean =>
    Array.isArray(value) && value.every((piece) => isFilled(piece) || isFilled(piece?.env));
  const isTextMap = (map: unknown): boolean => isObject(map) && Object.values(map).every(isText);
  if (server?.transport !== "stdio") {
    return ["http", "sse"].includes(server?.transport) && isText(server.url) && isTextMap(server.headers);
  }
  const { command, args, env, cwd = [] } = server;
  return Array.isArray(args) && [command, cwd, ...args].every(isText) && isTextMap(env);
}

function isStorable(value: unknown): boolean {
  if (Array.isArray(value) || isObject(value)) return Object.values(value).every(isStorable);
  return typeof value === "string" || typeof value === "boolean" || Number.isFinite(value);
}

function isFilled(value: unknown): value is string {
  return typeof value === "string" && value !== "";
}
