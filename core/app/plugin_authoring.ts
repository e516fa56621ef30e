// Starting a plugin of one's own, and checking it.

import { basename, join } from "@std/path";
import { expandPath } from "../host/environment.ts";
import { lstatOf } from "../host/files.ts";
import { createFolder, replaceFile } from "../host/write.ts";
import { checkAdapter } from "../model/conformance.ts";
import { ID_RULE, isId } from "../model/contract.ts";
import { Failure } from "../model/problem.ts";
import { loadPlugins, pluginsFolder, whyReserved } from "../sources/plugins.ts";
import { importFile, isPluginFile } from "../sources/plugins/import.ts";
import { pluginTemplate } from "../sources/plugins/template.ts";
import type { Session } from "./session.ts";
import { isDryRunForced } from "./transact.ts";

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
    (await loadPlugins({ dir: workspace.dir, adapters, shipped }, [id])).find((plugin) => "adapter" in plugin)?.file;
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
    const remedy = "For the path of each plugin: agb plugin list";
    throw new Failure({ code: "invalid", where: file, message, remedy });
  }
  const plugin = await importFile(file);
  const { id } = plugin;
  if ("problem" in plugin) return { file, id, faults: [`${plugin.problem.where}: ${plugin.problem.message}`] };
  return { file, id, faults: [whyReserved(adapters, id) ?? [], checkAdapter(plugin.adapter)].flat() };
}
