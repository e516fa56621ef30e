import * as v from "valibot";
import { positionOf, readUserJson } from "../formats/read.ts";
import { readText } from "../host/files.ts";
import { isObject, type JsonObject, valueAt } from "../model/json.ts";
import { LIMITS } from "../model/limits.ts";
import { Failure, type Problem } from "../model/problem.ts";
import { type ManifestData, manifestSchema } from "./schema.ts";

export type KeyPath = (string | number)[];

/** A file that the user wrote for agb. */
export interface UserFile {
  path: string;
  text: string;
  /** The content as written, before validation. */
  raw: JsonObject;
}

export interface Manifest extends UserFile {
  data: ManifestData;
}

const MOST_PROBLEMS = 20;

export function loadManifest(path: string): Manifest | undefined {
  const text = readText(path);
  return text === undefined ? undefined : parseManifest(path, text);
}

export function requireManifest(path: string): Manifest {
  const manifest = loadManifest(path);
  if (manifest) return manifest;
  const remedy = "Gather what your agents already have:  agb init\nOr start from an example:  agb setup --example";
  throw new Failure({ code: "no-manifest", where: path, message: "there is no manifest", remedy });
}

export function parseManifest(path: string, text: string): Manifest {
  const file = { path, text, raw: readUserJson(text, path) };
  for (const profile of Object.keys(valueAt(file.raw, ["setup", "profiles"]) ?? {})) {
    const at = ["setup", "profiles", profile];
    for (const holder of [valueAt(file.raw, at), ...Object.values(valueAt(file.raw, [...at, "overrides"]) ?? {})]) {
      for (const [key, what] of [["mcps", "servers"], ["skills", "skills"]] as const) {
        const items = valueAt(holder, [key]);
        if (isObject(items)) refuseTooMany(Object.keys(items).length, what, path);
      }
    }
  }
  refuseTooMany(Object.keys(file.raw.mcpServers ?? {}).length, "servers", path);
  const result = v.safeParse(manifestSchema, file.raw);
  if (result.success) return { ...file, data: result.output };
  throw new Failure(
    result.issues.slice(0, MOST_PROBLEMS).map((issue) => {
      const [message, remedy] = issue.message.split("\n");
      return problemAt(file, (issue.path ?? []).map(({ key }) => key as string), message, remedy);
    }),
  );
}

/** A problem with one key of a file, given with its line, column and key path. */
export function problemAt(
  file: UserFile,
  path: KeyPath,
  message: string,
  remedy = "Correct it and try again.",
): Problem {
  const keys = path.map((key) => typeof key === "number" ? `[${key}]` : `.${key}`).join("").slice(1);
  return {
    code: "invalid",
    where: `${file.path}:${positionOf(file.text, path)}`,
    message: `${keys} ${message}`,
    remedy,
  };
}

/** Collects problems with a file, so that the user sees them together. */
export class Findings {
  readonly #problems: Problem[] = [];

  constructor(readonly file: UserFile) {}

  add(path: KeyPath, message: string, remedy?: string): void {
    this.#problems.push(problemAt(this.file, path, message, remedy));
    if (this.#problems.length === MOST_PROBLEMS) this.throwIfAny();
  }

  throwIfAny(): void {
    if (this.#problems.length > 0) throw new Failure(this.#problems);
  }
}

export function refuseTooMany(count: number, what: "servers" | "skills", where: string): void {
  if (count <= LIMITS[what]) return;
  const message = `it has ${count} ${what}, and the limit is ${LIMITS[what].toLocaleString("en")}`;
  throw new Failure({ code: "too-many", where, message, remedy: "Remove some of them." });
}
