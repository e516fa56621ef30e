import type { Adapter } from "../model/adapter.ts";
import { attempt, Failure, type Problem } from "../model/problem.ts";
import { loadPlugins } from "../sources/plugins.ts";
import { defaultTarget, isInstalled } from "../sources/targets.ts";
import type { Session } from "./session.ts";

export interface ListedAdapter {
  id: string;
  source: "built-in" | "shipped" | "user";
  file?: string;
  /** These three are missing when it is broken. */
  target?: string;
  name?: string;
  installed?: boolean;
  problem?: Problem;
}

/** Every adapter: the built-in ones, the shipped ones that no file replaces, and then the user's. */
export async function listAdapters(
  { workspace: { dir, environment }, adapters, shipped }: Session,
): Promise<ListedAdapter[]> {
  function inspect(adapter: Adapter): Partial<ListedAdapter> {
    const target = attempt(() => defaultTarget(environment, adapter));
    if (target instanceof Failure) return { problem: target.problems[0] };
    // Where a file cannot even be looked at, something is there.
    return { target: target.name, name: adapter.name, installed: attempt(() => isInstalled(target)) !== false };
  }
  const plugins = (await loadPlugins({ dir, adapters, shipped })).map((plugin): ListedAdapter => ({
    id: plugin.id,
    source: plugin.file ? "user" : "shipped",
    file: plugin.file,
    ..."adapter" in plugin ? inspect(plugin.adapter) : { problem: plugin.problem },
  }));
  return [
    ...adapters.map((adapter): ListedAdapter => ({ id: adapter.id, source: "built-in", ...inspect(adapter) })),
    ...plugins.filter(({ file }) => !file),
    ...plugins.filter(({ file }) => file).sort((a, b) => a.file! < b.file! ? -1 : 1),
  ];
}
