import { realPath, refuseReadOnly } from "../../host/files.ts";
import { filePrint } from "../../host/tree.ts";
import { changedKeys, isObject, type JsonObject, valueAt, withKeys } from "../../model/json.ts";
import { editStep, type Step } from "../../model/plan.ts";
import { attempt, Failure } from "../../model/problem.ts";
import type { Server } from "../../model/server.ts";
import { problemAt } from "../../sources/manifest.ts";
import type { Profile } from "../../sources/profile.ts";
import { toFields, toSharedEntry } from "../../sources/server_fields.ts";
import { type ListedServer, loadServerList, readEntry, SERVERS_KEY } from "../../sources/server_list.ts";
import { archiveStep, setAsidePath } from "../../store/archive.ts";
import type { Item, Library } from "../board.ts";
import { OFF } from "../decide.ts";
import { sharedSource } from "../places.ts";
import { isRouted } from "../../model/bridge.ts";
import { type Declaration, declarationFor } from "../../sources/profile_servers.ts";
import { type Installation, launcherFor } from "./launcher.ts";
import { serverPrint } from "./codec.ts";

export interface ServerLibrary extends Library<Server> {
  /** What the server really is for a target, even when the agent is given the bridge in its place. */
  declared(name: string, target: string, server: Server | undefined): Declaration | undefined;
  entryOf(name: string): JsonObject | undefined;
  /** Reads an entry in the dialect of `mcp.json`. Storing the result writes that very entry. */
  fromEntry(name: string, entry: JsonObject): Server;
}

/** The profile's servers, and below them those of the shared `mcp.json`. */
export function serverLibrary(installation: Installation, profile: Profile): ServerLibrary {
  const { workspace } = installation;
  const loaded = profile.sources && attempt(() => loadServerList(profile.sources!.servers));
  const list = loaded instanceof Failure ? undefined : loaded;
  const items = new Map<string, Item<Server>>();
  for (const [name, { server }] of list?.servers ?? []) items.set(name, { value: server, shared: true });
  for (const [name, { server }] of profile.servers) items.set(name, { value: server, shared: false });
  const invalid = new Map([...list?.invalid ?? []].filter(([name]) => !profile.servers.has(name)));
  /** Overrides that this run has rewritten, by target and name. */
  const rewritten = new Map<string, Server>();
  const given = new Map<Server, ListedServer>();

  function storeInList(name: string, server: Server | undefined): Step {
    if (!list) throw loaded instanceof Failure ? loaded : noSharedFolder(profile);
    refuseReadOnly(list.file.path);
    const path = [SERVERS_KEY, name];
    const old = list.servers.get(name);
    const entry = server && toSharedEntry(name, server);
    // Only the fields that differ, so that what no agent can see stays.
    const patched = old && entry
      ? withKeys(old.entry, entry, changedKeys(toSharedEntry(name, old.server), entry))
      : entry;
    const listed = server && given.get(server);
    const after = listed ? listed.entry : patched;
    if (listed) list.servers.set(name, listed);
    invalid.delete(name);
    return editStep({ path: list.file.path, format: "jsonc" }, { path, before: valueAt(list.file.raw, path), after });
  }

  function storeInManifest(path: string[], name: string, old: Server, server: Server, isOverride: boolean): Step {
    refuseReadOnly(realPath(profile.manifest.path));
    const before = valueAt(profile.manifest.raw, path) as JsonObject;
    const fields = toFields(name, server);
    const keys = changedKeys(toFields(name, old), fields);
    const shorthands = keys.flatMap((key) => key === "env" ? "envVars" : key === "headers" ? "bearerTokenEnv" : []);
    const inherited = isOverride && items.has(name) ? toFields(name, items.get(name)!.value) : {};
    if (("command" in inherited) === ("command" in fields)) cancelInherited(fields, inherited);
    const after = withKeys(before, fields, [...keys, ...shorthands]);
    return editStep({ path: realPath(profile.manifest.path), format: "jsonc" }, { path, before, after });
  }

  const library: ServerLibrary = {
    kind: "mcp",
    items,
    invalid,
    extraNames: [...profile.serverOverrides.values()].flatMap((overrides) => [...overrides.keys()]),
    shared: sharedSource(workspace, profile, loaded instanceof Failure ? loaded : !list?.isMissing),
    entryOf: (name) => list?.servers.get(name)?.entry,
    print: serverPrint,

    fromEntry(name, entry) {
      const listed = readEntry(entry);
      if (typeof listed === "string") {
        throw new Failure({ code: "invalid", message: `"${name}" is invalid: ${listed}` });
      }
      given.set(listed.server, listed);
      return listed.server;
    },

    declared(name, target, server) {
      const declared = declarationFor(profile, list, { name, target, server });
      return declared && rewritten.size > 0 && rewritten.has(`${target}/${name}`)
        ? { ...declared, server: rewritten.get(`${target}/${name}`)! }
        : declared;
    },

    forTarget(name, target, value) {
      const declared = library.declared(name, target, value);
      if (!declared?.enabled) return declared && OFF;
      if (!isRouted(declared.options)) return declared.server;
      if (!profile.project) return launcherFor(installation, profile, { ...declared, name, target });
      const [message, remedy] = ["needs the bridge, which serves no project", "Move it to your own manifest."];
      throw new Failure(problemAt(list!.file, [SERVERS_KEY, name], message, remedy));
    },

    store(name, server, target = "") {
      const at = ["setup", "profiles", profile.name];
      const item = items.get(name);
      const amended = library.declared(name, target, item?.value)?.server;
      if (server && amended && amended !== item?.value) {
        rewritten.set(`${target}/${name}`, server);
        return {
          steps: [storeInManifest([...at, "overrides", target, "mcps", name], name, amended, server, true)],
          item,
        };
      }
      const isShared = item?.shared ?? true;
      if (!server && !isShared) {
        const remedy = 'Set "enabled": false on it there, then run agb sync.';
        throw new Failure(problemAt(profile.manifest, [...at, "mcps", name], "is part of the profile", remedy));
      }
      const step = isShared
        ? storeInList(name, server)
        : storeInManifest([...at, "mcps", name], name, item!.value, server!, false);
      return { steps: [step], item: server && { value: server, shared: isShared } };
    },

    setAside(name, server, from) {
      const listed = list?.servers.get(name);
      const entry = listed?.server === server ? listed.entry : attempt(() => toSharedEntry(name, server));
      if (entry instanceof Failure) return [];
      const text = `${JSON.stringify(entry, null, 2)}\n`;
      return [archiveStep(setAsidePath(workspace, "mcp", name, from, profile.project), { text }, filePrint(text))];
    },
  };
  return library;
}

/** Makes `fields`, as an override, take away what it would otherwise inherit. */
function cancelInherited(fields: JsonObject, inherited: JsonObject): void {
  if (inherited.args) fields.args ??= [];
  for (const key of ["env", "headers"]) {
    if (!isObject(inherited[key])) continue;
    const dropped = Object.fromEntries(Object.keys(inherited[key]).map((name) => [name, null]));
    fields[key] = { ...dropped, ...fields[key] as JsonObject };
  }
}

export function noSharedFolder({ manifest, name }: Profile): Failure {
  const remedy = 'Add "shared": "shared" to it, or run: agb init';
  return new Failure(problemAt(manifest, ["setup", "profiles", name], "has no shared folder", remedy));
}
