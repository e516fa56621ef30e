import { basename, join } from "@std/path";
import { expandPath } from "../host/environment.ts";
import { lstatOf } from "../host/files.ts";
import { createFolder, replaceFile } from "../host/write.ts";
import type { Adapter } from "../model/adapter.ts";
import { checkAdapter } from "../model/conformance.ts";
import { ID_RULE, isId } from "../model/contract.ts";
import { attempt, Failure, type Problem } from "../model/problem.ts";
import type { Plugin } from "../model/target.ts";
import { loadPlugins, pluginsFolder, whyReserved } from "../sources/plugins.ts";
import { importFile, isPluginFile } from "../sources/plugins/import.ts";
import { pluginTemplate } from "../sources/plugins/template.ts";
import { defaultTarget, isInstalled } from "../sources/targets.ts";
import type { Session } from "./session.ts";
import { isDryRunForced } from "./transact.ts";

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

function load({ workspace: { dir }, adapters, shipped }: Session, wanted?: string[]): Promise<Plugin[]> {
  return loadPlugins({ dir, adapters, shipped }, wanted);
}

/** Every adapter: the built-in ones, the shipped ones that no file replaces, and then the user's. */
export async function listAdapters(session: Session): Promise<ListedAdapter[]> {
  function inspect(adapter: Adapter): Partial<ListedAdapter> {
    const target = attempt(() => defaultTarget(session.workspace.environment, adapter));
    if (target instanceof Failure) return { problem: target.problems[0] };
    // Where a file cannot even be looked at, something is there.
    return { target: target.name, name: adapter.name, installed: attempt(() => isInstalled(target)) !== false };
  }
  const plugins = (await load(session)).map((plugin): ListedAdapter => ({
    id: plugin.id,
    source: plugin.file ? "user" : "shipped",
    file: plugin.file,
    ..."adapter" in plugin ? inspect(plugin.adapter) : { problem: plugin.problem },
  }));
  return [
    ...session.adapters.map((adapter): ListedAdapter => ({ id: adapter.id, source: "built-in", ...inspect(adapter) })),
    ...plugins.filter(({ file }) => !file),
    ...plugins.filter(({ file }) => file).sort((a, b) => a.file! < b.file! ? -1 : 1),
  ];
}

/** Writes a plugin that works as it stands. */
export async function createPlugin(
  session: Session,
  id: string,
  options: { dryRun?: boolean } = {},
): Promise<{ file: string; applied: boolean }> {
  const { workspace, adapters, shipped } = session;
  const refusal = (message: string, where?: string): Failure =>
    new Failure({ code: "invalid", where, message, remedy: "Choose another id. Those in use: agb plugin list" });
  if (!isId(id)) throw refusal(`an id must be ${ID_RULE}`);
  const reserved = Object.hasOwn(shipped, id) ? `agb ships a plugin "${id}" already` : whyReserved(adapters, id);
  if (reserved) throw refusal(reserved);

  const folder = pluginsFolder(workspace.dir);
  const file = join(folder, `${id}.js`);
  const rival = [file, join(folder, `${id}.ts`)].find((path) => lstatOf(path)) ??
    (await load(session, [id])).find((plugin) => "adapter" in plugin)?.file;
  if (rival) throw refusal(`there is a plugin "${id}" already`, rival);
  if (options.dryRun || isDryRunForced(workspace)) return { file, applied: false };
  createFolder(folder);
  replaceFile(file, join(folder, `.${id}.partial`), pluginTemplate(id));
  return { file, applied: true };
}

export interface Verdict {
  file: string;
  id: string;
  /** Each is a sentence. With none, the plugin keeps the contract. */
  faults: string[];
}

/** Runs the conformance suite on a plugin file. */
export async function checkPlugin({ workspace: { environment }, adapters }: Session, path: string): Promise<Verdict> {
  const file = expandPath(environment, environment.cwd, path);
  if (!lstatOf(file) || !isPluginFile(basename(file))) {
    const message = lstatOf(file) ? "a plugin is a .js or .ts file" : "there is no such file";
    throw new Failure({
      code: "invalid",
      where: file,
      message,
      remedy: "For the path of each plugin: agb plugin list",
    });
  }
  const plugin = await importFile(file);
  const { id } = plugin;
  if ("problem" in plugin) return { file, id, faults: [`${plugin.problem.where}: ${plugin.problem.message}`] };
  return { file, id, faults: [whyReserved(adapters, id) ?? [], checkAdapter(plugin.adapter)].flat() };
}
