// A program that syncs a workload, and the check that it did.

import { assert } from "@std/assert";
import { existsSync } from "@std/fs";
import { dirname, join } from "@std/path";
import { parse as parseJsonc } from "jsonc-parser";
import { parse as parseToml } from "smol-toml";
import { flushDrive } from "../machine.ts";
import { type Files, type Workload, writeFiles } from "./workload.ts";

/** All paths are relative to its home, in which it also starts. */
export interface Contender {
  name: string;
  command: string[];
  inputs: Files;
  /** Missing for a process that only shows the cost of starting. */
  outputs?: Outputs;
}

export interface Outputs {
  claude: string;
  codex: string;
  opencode: string;
  skills: string[];
  instructions: string[];
}

/** Leaves a home that holds the inputs and nothing else. */
export function resetHome(home: string, { inputs }: Contender): void {
  if (existsSync(home)) {
    // Writing the inputs anew for each sample would take longer than the syncs do.
    const kept = new Set(Object.keys(inputs).flatMap((path) => withParents(join(home, path))));
    removeAllBut(kept, home);
  } else writeFiles(home, inputs);
  flushDrive(home);
}

function withParents(path: string): string[] {
  return dirname(path) === path ? [] : [path, ...withParents(dirname(path))];
}

function removeAllBut(kept: ReadonlySet<string>, folder: string): void {
  for (const { name, isDirectory } of [...Deno.readDirSync(folder)]) {
    const path = join(folder, name);
    if (!kept.has(path)) Deno.removeSync(path, { recursive: true });
    else if (isDirectory) removeAllBut(kept, path);
  }
}

/** Throws unless every server is in every config, and every skill and the instructions read as they were given. */
export function checkHome(home: string, { name, outputs }: Contender, workload: Workload): void {
  if (!outputs) return;
  const read = (...path: string[]): string => Deno.readTextFileSync(join(home, ...path));
  const configs: Record<string, Record<string, unknown>> = {
    [outputs.claude]: parseJsonc(read(outputs.claude)).mcpServers,
    [outputs.codex]: parseToml(read(outputs.codex)).mcp_servers as Record<string, unknown>,
    [outputs.opencode]: parseJsonc(read(outputs.opencode)).mcp,
  };
  for (const [path, entries] of Object.entries(configs)) {
    for (const [id, server] of Object.entries(workload.servers)) {
      const entry = JSON.stringify(entries[id] ?? {});
      const values = server.type === "http"
        ? [server.url]
        : [server.command, ...server.args, ...Object.entries(server.env).flat()];
      assert(values.every((value) => entry.includes(JSON.stringify(value))), `${name}: ${id} in ${path} is ${entry}`);
    }
  }
  const expectText = (path: string, text: string): void =>
    assert(read(path).includes(body(text)), `${name}: ${path} has the wrong text`);
  for (const folder of outputs.skills) {
    for (const [path, text] of Object.entries(workload.skillFiles)) expectText(join(folder, path), text);
  }
  for (const path of outputs.instructions) expectText(path, workload.instructions);
}

/** rulesync writes front matter and the space around the text in its own way. */
function body(text: string): string {
  return text.replace(/^---\n.*?\n---\n/s, "").trim();
}
