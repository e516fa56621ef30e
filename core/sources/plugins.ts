// Finds the plugin for each id: the user's file of that name, else the shipped one, else any other file of the user's.

import { join } from "@std/path";
import { listFolder } from "../host/files.ts";
import type { Adapter, ShippedPlugins } from "../model/adapter.ts";
import { attempt, Failure } from "../model/problem.ts";
import type { Plugin } from "../model/target.ts";
import { blame } from "./plugins/blame.ts";
import { guard } from "./plugins/guard.ts";
import { fromModule, idOf, importFile, isPluginFile } from "./plugins/import.ts";

export interface PluginSources {
  /** The manifest's folder. */
  dir: string;
  adapters: readonly Adapter[];
  shipped: ShippedPlugins;
}

export function pluginsFolder(dir: string): string {
  return join(dir, "plugins");
}

/** Why no plugin may have this id, if none may. */
export function whyReserved(adapters: readonly Adapter[], id: string): string | undefined {
  if (id === "library") return '"library" has a meaning of its own in agb resolve';
  const owner = adapters.find((adapter) => adapter.id === id || adapter.target === id);
  return owner && `"${id}" stands for ${owner.name}, which is built in`;
}

/** Loads the plugins with these ids, or with none given, all. It runs no more files than it must. */
export async function loadPlugins({ dir, adapters, shipped }: PluginSources, wanted?: string[]): Promise<Plugin[]> {
  const folder = pluginsFolder(dir);
  const listed = attempt(() => listFolder(folder) ?? []);
  if (listed instanceof Failure) {
    if (!wanted) throw listed;
    // The folder might hold a replacement for any of them.
    return wanted.map((id) => ({ id, problem: listed.problems[0] }));
  }
  const files = listed.filter(({ name }) => isPluginFile(name)).map(({ name }) => join(folder, name));
  const isWanted = (id: string): boolean => !wanted || wanted.includes(id);
  const chosen = new Map<string, Plugin>();
  const refused: Plugin[] = [];

  function choose(plugin: Plugin): void {
    const { id, file = `${id}.js` } = plugin;
    const rival = chosen.get(id);
    const cause = whyReserved(adapters, id) ??
      (rival && `its id "${id}" is taken by ${rival.file ?? `a shipped plugin, which only ${id}.js can replace`}`);
    if (cause) refused.push("problem" in plugin ? plugin : { id, file, problem: blame(file, cause) });
    else chosen.set(id, "adapter" in plugin ? { ...plugin, adapter: guard(plugin.adapter, file) } : plugin);
  }

  const loaded = new Map<string, Plugin>();
  for (const file of files.filter((file) => isWanted(idOf(file)))) {
    const plugin = await importFile(file);
    if (plugin.id === idOf(file)) choose(plugin);
    loaded.set(file, plugin);
  }
  for (const id of Object.keys(shipped).filter((id) => isWanted(id) && !chosen.has(id))) {
    choose(fromModule(`${id}.js`, await shipped[id]()));
  }
  const missing = (): string[] => wanted?.filter((id) => !chosen.has(id)) ?? [];
  if (wanted && missing().length === 0) return [...chosen.values()];

  for (const file of files) {
    const plugin = loaded.get(file) ?? await importFile(file);
    if (!loaded.has(file) || plugin.id !== idOf(file)) choose(plugin);
  }
  if (!wanted) return [...chosen.values(), ...refused];
  // A file that does not load cannot tell its id, so it may be the one that is meant.
  const suspect = [...chosen.values()].find((plugin) => !isWanted(plugin.id) && "problem" in plugin);
  const guesses = missing().flatMap((id) => suspect && "problem" in suspect ? guess(id, suspect) : []);
  return [...[...chosen.values()].filter(({ id }) => isWanted(id)), ...guesses];
}

function guess(id: string, { file, problem }: Extract<Plugin, { problem: unknown }>): Plugin {
  return {
    id,
    file,
    problem: { ...problem, message: `nothing that loads has the id "${id}", and ${problem.message}` },
  };
}
