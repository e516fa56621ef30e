import { loadConfig, type LoadedConfig } from "../../host/config_file.ts";
import { lstatOf, realPath } from "../../host/files.ts";
import type { ServersLayout } from "../../model/adapter.ts";
import { isRouted } from "../../model/bridge.ts";
import { alteredVariables } from "../../model/expansion.ts";
import { once } from "../../model/memo.ts";
import type { Status } from "../../model/plan.ts";
import { attempt, Failure } from "../../model/problem.ts";
import { type Server, variablesOf } from "../../model/server.ts";
import type { Target } from "../../model/target.ts";
import { type Board, type Context, type Library, type Place, warn } from "../board.ts";
import { formerSites, placeKey, sitesOf } from "../places.ts";
import { lacksFolder, serverBehind } from "./launcher.ts";
import { type ServerLibrary, serverLibrary } from "./library.ts";
import { serverPlace, type ServerSite } from "./place.ts";

export interface ServerBoard extends Board<Server> {
  library: ServerLibrary;
}

export function serverBoard(
  context: Context,
  library = serverLibrary(context, context.profile),
): ServerBoard {
  const { workspace, ledger } = context;
  const siteAt = (layout: ServersLayout, named: string, at: string[]): Pick<ServerSite, "key" | "file" | "at"> => {
    // The agent's lock sits beside the path as named, even when that is a link.
    const file = { path: realPath(named), format: layout.format, lock: layout.lock ? `${named}.lock` : undefined };
    return { key: placeKey(workspace, file.path, at), file, at };
  };
  const layersOf = new Map<Target, string[]>();
  const sites = sitesOf(context, (target) => {
    const layout = target.layout.servers;
    if (!layout) return [];
    const files = [mainFile(layout), ...layout.alsoReads?.filter(exists) ?? []];
    const keyPaths = layout.alsoAt ? [layout.at, layout.alsoAt] : [layout.at];
    const layers = files.flatMap((file) => keyPaths.map((at) => siteAt(layout, file, at)));
    layersOf.set(target, layers.map(({ key }) => key));
    return layers;
  });
  const former = formerSites(context, "mcp", sites).flatMap(({ path, at, ...site }) => {
    const layout = site.model.layout.servers;
    return layout ? [{ ...site, ...siteAt(layout, path, at), key: site.key }] : [];
  });

  const loaders = new Map<string, () => LoadedConfig>();
  const places = new Map([...sites, ...former].map((site) => {
    if (!loaders.has(site.file.path)) loaders.set(site.file.path, once(() => loadConfig(site.file)));
    return [site.key, serverPlace(context, site, loaders.get(site.file.path))];
  }));
  const unused = new Set<Place<Server>>();
  for (const { key, model } of sites) {
    const place = places.get(key)!;
    const layers = layersOf.get(model)!.map((layer) => places.get(layer)!);
    refuseNameTwins(place, model, library);
    refuseRoutedWithoutFolder(place, model.layout.servers!);
    if (layers.length === 1) continue;
    // A server is managed in the layer that defines it. A layer that cannot be read might be that one.
    place.problem ??= layers.find(({ problem }) => problem)?.problem;
    if (place !== layers[0] && place.isGone && !place.problem && !ledger.facts(key).kind) unused.add(place);
    place.serves = (name) =>
      place.names.has(name) || (!layers.some(({ names }) => names.has(name)) &&
        place === (layers.find((layer) => ledger.slots(layer.key)[name]?.base) ?? layers[0]));
  }

  const board: ServerBoard = {
    library,
    places: [...places.values()].filter((place) => !unused.has(place)),
    libraryOf: (profile) => serverLibrary(context, profile),
    finish: () => warnOfVariables(context, library),
  };
  context.keepApart?.(context, board);
  context.guards?.guardServers(context, board);
  return board;
}

function exists(path: string): boolean {
  return attempt(() => lstatOf(path)) !== undefined;
}

/** The file in which a target keeps its servers. */
export function mainFile({ files }: { files: string[] }): string {
  return files.find(exists) ?? files.at(-1)!;
}

/** Blocks a name that the agent would take for another one, such as `a-b` beside `a_b`. */
function refuseNameTwins(place: Place<Server>, target: Target, library: Library<Server>): void {
  const { nameKey } = target.layout.servers!;
  if (!nameKey) return;
  const groups = once(() => Map.groupBy(new Set([...library.items.keys(), ...place.names]), (name) => nameKey(name)));
  const isLive = (name: string): boolean =>
    place.names.has(name) || typeof library.forTarget(name, target.name, library.items.get(name)?.value) === "object";
  const { want } = place;
  place.want = (name, server, shared) => {
    const twin = groups().get(nameKey(name))?.find((other) => other !== name && isLive(other));
    if (!twin || (place.names.has(name) && !place.names.has(twin))) return want(name, server, shared);
    const message = `${target.adapter.name} takes "${name}" and "${twin}" for the same name`;
    throw new Failure({ code: "name-clash", message, remedy: "Rename one, or switch it off for this target." });
  };
}

/** The adapter sees only the launcher, which has no relative path. */
function refuseRoutedWithoutFolder(place: Place<Server>, layout: ServersLayout): void {
  if (!layout.startsAnywhere) return;
  const { want } = place;
  place.want = (name, server, shared) => {
    const routed = serverBehind(server);
    return routed && lacksFolder(layout, routed)
      ? { unsupported: 'it starts a server in no fixed folder, so give each path in full, or a "cwd"' }
      : want(name, server, shared);
  };
}

const INSTALLED: ReadonlySet<Status> = new Set(["add", "update", "unchanged", "pull"]);

function warnOfVariables(context: Context, library: ServerLibrary): void {
  const { vars } = context.workspace.environment;
  const users = new Map<string, Set<string>>();
  const checked = new Set<Server>();
  const layouts = new Map(context.profile.targets.map(({ name, layout }) => [name, layout.servers]));
  context.plan.changes.forEach(({ kind, name, target, status }) => {
    if (kind !== "mcp" || !INSTALLED.has(status)) return;
    const declared = library.declared(name, target, library.items.get(name)?.value);
    const server = declared?.server;
    if (!server) return;
    const layout = status === "unchanged" ? undefined : layouts.get(target);
    if (layout?.altersValues && !isRouted(declared.options)) {
      for (const variable of alteredVariables(layout, server, vars)) {
        warn(context, `${target} alters a value like that of ${variable} on its way to "${name}". See: agb doctor`);
      }
    }
    if (checked.has(server)) return;
    checked.add(server);
    for (const variable of variablesOf(server)) {
      if (variable.default !== undefined || vars[variable.env]) continue;
      users.set(variable.env, (users.get(variable.env) ?? new Set()).add(name));
    }
  });
  for (const [variable, names] of users) {
    const shown = [...names].slice(0, 3).join(", ") + (names.size > 3 ? ` and ${names.size - 3} more` : "");
    warn(context, `${variable} is not set here. Set it where the agents start, for: ${shown}.`);
  }
}
