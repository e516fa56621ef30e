// What was learnt about a server last time. It is only ever a head start, so trouble with its file is no error.

import { join, resolve } from "@std/path";
import { sha256 } from "../../formats/sha256.ts";
import { listFolder, statOf } from "../../host/files.ts";
import { createFile, ensurePrivateFolder, PRIVATE_FILE, remove, rename } from "../../host/write.ts";
import type { UpstreamConfig } from "../../model/bridge.ts";
import { canonical, isObject } from "../../model/json.ts";
import { attempt, Failure } from "../../model/problem.ts";
import { readStored } from "../../store/stored_json.ts";
import type { Workspace } from "../../store/workspace.ts";
import type { Era } from "../protocol/revisions.ts";
import type { Client } from "../protocol/service.ts";
import type { Definition } from "./definition.ts";
import type { Tool } from "./link.ts";

const DAY_MS = 24 * 60 * 60_000;
const KEPT_DAYS = 30;

type Facts = { era?: Era; tools?: Tool[]; listedAt?: number };

/** One file for each definition of a server and kind of client, since the tools may depend on both. */
export class Memory {
  readonly #folder: string;
  readonly #path: string;
  #facts: Facts = {};

  constructor(
    { dir }: Workspace,
    { name, auth, secrets }: UpstreamConfig,
    private readonly definition: Definition,
    { era, capabilities }: Client,
    private readonly isReadOnly: boolean,
  ) {
    this.#folder = join(dir, "bridge-cache");
    this.#path = join(this.#folder, `${sha256(canonical([name, definition, auth, secrets, era, capabilities]))}.json`);
    const stored = attempt(() => readStored<Facts & { version: number }>(this.#path, 1, ""));
    if (!stored || stored instanceof Failure) return;
    const { tools, listedAt } = stored;
    const isSound = Array.isArray(tools) && tools.every((tool) => isObject(tool) && typeof tool.name === "string");
    this.#facts = { era: stored.era === "modern" ? "modern" : "legacy", ...isSound && { tools, listedAt } };
  }

  get facts(): Facts {
    return this.#facts;
  }

  /** Whether to ask anyway: it costs no process, or the list is a day old or older than a file on the command line. */
  get isDoubtful(): boolean {
    const { definition, facts: { listedAt = 0 } } = this;
    if (definition.transport !== "stdio" || Date.now() - listedAt > DAY_MS) return true;
    return [definition.command, ...definition.args].some((file) => {
      const info = attempt(() => statOf(resolve(definition.cwd, file)));
      return !(info instanceof Failure) && info?.isFile && Number(info.mtime) > listedAt;
    });
  }

  update(facts: Facts): void {
    this.#facts = { ...this.#facts, ...facts };
    if (this.isReadOnly) return;
    // Several bridges may write at once, so each has a temporary file of its own.
    const temporary = `${this.#path}.${Deno.pid}`;
    attempt(() => {
      ensurePrivateFolder(this.#folder);
      createFile(temporary, JSON.stringify({ version: 1, ...this.#facts }), { mode: PRIVATE_FILE, durable: false });
      rename(temporary, this.#path);
      this.#prune();
    });
    attempt(() => remove(temporary));
  }

  #prune(): void {
    for (const { name } of listFolder(this.#folder) ?? []) {
      const path = join(this.#folder, name);
      if (name.includes(".json") && Date.now() - Number(statOf(path)?.mtime) > KEPT_DAYS * DAY_MS) remove(path);
    }
  }
}
