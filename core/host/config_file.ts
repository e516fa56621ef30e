import { readConfig } from "../formats/read.ts";
import type { Format } from "../model/adapter.ts";
import type { JsonObject } from "../model/json.ts";
import type { ConfigFile } from "../model/plan.ts";
import { Stale } from "../model/problem.ts";
import { pause, readText, refuseDangling, statOf } from "./files.ts";

export interface LoadedConfig {
  /** Missing when the file is. */
  text: string | undefined;
  value: JsonObject;
}

const ATTEMPTS = 40;
const PAUSE_MS = 10;
const RECENT_MS = 1000;

/** Reads a config that its agent may be rewriting: while it is new and broken or empty, it is read again. */
export function loadConfig({ path, format, lock }: ConfigFile): LoadedConfig {
  const firstChange = changedAt(path);
  for (let attempt = 1;; attempt++) {
    const mayBeMidWrite = (limit = ATTEMPTS) => attempt < limit && Math.abs(Date.now() - changedAt(path)) < RECENT_MS;
    try {
      const text = readText(path);
      // An agent that locks its config writes it all the time, and never leaves it empty on purpose.
      if (text !== "" || !mayBeMidWrite(lock ? RECENT_MS / PAUSE_MS : ATTEMPTS)) {
        if (text === "" && changedAt(path) !== firstChange) throw new Stale(path);
        return parse(path, format, text);
      }
    } catch (error) {
      if (!mayBeMidWrite()) throw error;
    }
    pause(PAUSE_MS);
  }
}

/** What a config holds. A missing file holds nothing, but a link that leads nowhere is refused. */
export function loadValues(path: string, format: Format): JsonObject {
  const { text, value } = loadConfig({ path, format });
  if (text === undefined) refuseDangling(path);
  return value;
}

/** A transaction reads each file again, and mostly finds the very text that its plan has parsed. */
const parsed = new Map<string, WeakRef<LoadedConfig>>();

function parse(path: string, format: Format, text: string | undefined): LoadedConfig {
  const known = parsed.get(`${format} ${path}`)?.deref();
  if (known && known.text === text) return known;
  const config = { text, value: readConfig(text ?? "", format, path) };
  parsed.set(`${format} ${path}`, new WeakRef(config));
  return config;
}

function changedAt(path: string): number {
  return statOf(path)?.mtime?.getTime() ?? 0;
}
