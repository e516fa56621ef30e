// From one plugin file to an adapter, or to the reason why it is none.

import { basename, toFileUrl } from "@std/path";
import { hash } from "../../formats/hash.ts";
import { readText } from "../../host/files.ts";
import { within } from "../../host/timing.ts";
import type { Adapter } from "../../model/adapter.ts";
import { checkShape, isId } from "../../model/contract.ts";
import type { PluginAdapter } from "../../model/plugin.ts";
import { Failure } from "../../model/problem.ts";
import type { Plugin } from "../../model/target.ts";
import { blame, causeOf, positionOf, QUERY } from "./blame.ts";
import { equip } from "./toolkit.ts";

const PATIENCE_SECONDS = 10;

export function isPluginFile(name: string): boolean {
  return /^[^.].*(?<!\.d)\.[jt]s$/.test(name);
}

/** The id that a file's name suggests. */
export function idOf(file: string): string {
  return basename(file).replace(/\.[jt]s$/, "").toLowerCase();
}

/** Runs a plugin file. Its adapter has the right shape, but is not guarded yet. */
export async function importFile(file: string): Promise<Plugin> {
  try {
    const source = readText(file);
    if (source === undefined) return { id: idOf(file), file, problem: blame(file, "it is a link to nothing") };
    // Standard output is for JSON and MCP, which a plugin's debugging lines would spoil.
    console.log = console.info = console.debug = console.error;
    // Deno keeps a module by its address, and a command that keeps running must see an edit.
    const address = `${toFileUrl(file)}${QUERY}${hash(source).replace(/\W/g, "")}`;
    const module = await within(PATIENCE_SECONDS * 1000, import(address));
    if (!module) throw new Error(`it did not load within ${PATIENCE_SECONDS} seconds`);
    return { ...fromModule(file, module), file };
  } catch (error) {
    const problem = error instanceof Failure ? error.problems[0] : blame(file, causeOf(error), positionOf(error));
    return { id: idOf(file), file, problem };
  }
}

export function fromModule(file: string, module: { default?: unknown }): Plugin {
  const exported = module.default as Adapter | undefined;
  const id = isId(exported?.id) ? exported.id : idOf(file);
  const faults = exported === undefined ? ["it has no default export"] : checkShape(exported);
  if (faults.length === 0 && (exported?.target ?? id) !== id) faults.push("its id is its target, so it has no other");
  if (faults.length > 0) return { id, problem: blame(file, faults.join("; ")) };
  return { id, adapter: equip(exported as PluginAdapter) };
}
