import { join, toFileUrl } from "@std/path";
import { listFolder, statOf } from "../host/files.ts";
import type { Adapter, ShippedPlugins } from "../model/adapter.ts";
import { checkShape } from "../model/conformance.ts";
import { messageOf, type Problem } from "../model/problem.ts";
import type { Plugin } from "../model/target.ts";

export interface PluginSources {
  /** The manifest's folder. */
  dir: string;
  adapters: readonly Adapter[];
  shipped: ShippedPlugins;
}

/** Loads the plugins with these ids, or with none given, all. The user's own come before the shipped ones. */
export async function loadPlugins({ dir, adapters, shipped }: PluginSources, wanted?: string[]): Promise<Plugin[]> {
  const folder = join(dir, "plugins");
  const files = (listFolder(folder) ?? []).map(({ name }) => name).filter((name) =>
    /^[^.].*(?<!\.d)\.[jt]s$/.test(name)
  );
  const idOf = (file: string): string => file.slice(0, -3).toLowerCase();
  const plugins = new Map<string, Plugin>();
  const taken = new Set(adapters.flatMap(({ id, target }) => [id, target]));

  async function loadFile(name: string): Promise<void> {
    const file = join(folder, name);
    const plugin = await load(idOf(name), file, () => import(`${toFileUrl(file)}?${statOf(file)?.mtime?.getTime()}`));
    if (!taken.has(plugin.id) && !plugins.has(plugin.id)) plugins.set(plugin.id, plugin);
    else plugins.set(name, { id: idOf(name), file, problem: blame(file, `its id "${plugin.id}" is taken`) });
  }

  const isWanted = (id: string): boolean => !wanted || wanted.includes(id);
  for (const name of files.filter((name) => isWanted(idOf(name)))) await loadFile(name);
  for (const id of Object.keys(shipped).filter((id) => isWanted(id) && !plugins.has(id))) {
    plugins.set(id, await load(id, undefined, shipped[id]));
  }
  // A file need not be named after its id.
  if (wanted?.some((id) => !plugins.has(id))) {
    for (const name of files.filter((name) => !isWanted(idOf(name)))) await loadFile(name);
  }
  return [...plugins.values()];
}

async function load(
  id: string,
  file: string | undefined,
  importer: () => Promise<{ default: unknown }>,
): Promise<Plugin> {
  try {
    const adapter = (await importer()).default as Adapter;
    const faults = checkShape(adapter);
    return faults.length > 0
      ? { id, file, problem: blame(file ?? id, faults.join(" ")) }
      : { id: adapter.id, file, adapter };
  } catch (error) {
    return { id, file, problem: blame(file ?? id, messageOf(error)) };
  }
}

function blame(where: string, cause: string): Problem {
  return {
    code: "broken-plugin",
    where,
    message: `this plugin is broken: ${cause}`,
    remedy: `See: agb plugin check ${where}`,
  };
}
