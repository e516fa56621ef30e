// A scratch home, and the means to fill and inspect it.

import { assert } from "@std/assert";
import { ensureDirSync } from "@std/fs";
import { join } from "@std/path";
import { type Files, writeFiles } from "../sync/workload.ts";

export const MANIFEST = ".config/agentbridge/config.json";
export const SHARED = ".config/agentbridge/shared";

/** All paths that it takes are relative to it. */
export class Home {
  constructor(readonly root: string) {
    ensureDirSync(root);
  }

  path(path: string): string {
    return join(this.root, path);
  }

  read(path: string): string {
    return Deno.readTextFileSync(this.path(path));
  }

  write(files: Files): void {
    writeFiles(this.root, files);
  }

  replace(path: string, old: string, replacement: string): void {
    this.expect(path, old);
    this.write({ [path]: this.read(path).replaceAll(old, replacement) });
  }

  /** Adds entries to the `mcpServers` of a JSON file. */
  addServers(path: string, servers: object): void {
    const config = JSON.parse(this.read(path));
    this.write({ [path]: jsonOf({ ...config, mcpServers: { ...config.mcpServers, ...servers } }) });
  }

  remove(path = "."): void {
    Deno.removeSync(this.path(path), { recursive: true });
  }

  expect(path: string, text: string): void {
    assert(this.read(path).includes(text), `${path} lacks ${text}`);
  }

  expectNo(path: string, text: string): void {
    assert(!this.read(path).includes(text), `${path} still has ${text}`);
  }

  expectFiles(files: Files): void {
    for (const [path, text] of Object.entries(files)) assert(this.read(path) === text, `${path} has the wrong text`);
  }
}

export function jsonOf(value: unknown): string {
  return JSON.stringify(value, null, 2);
}

/** A manifest with one profile. `rest` holds its other top-level keys. */
export function manifestOf(profile: object, rest: object = {}): Files {
  return { [MANIFEST]: jsonOf({ ...rest, setup: { version: 1, profiles: { bench: profile } } }) };
}

export function sequence<T>(length: number, make: (index: number) => T): T[] {
  return Array.from({ length }, (_, index) => make(index));
}
