import { readText } from "../host/files.ts";
import { isObject } from "../model/json.ts";
import { Failure } from "../model/problem.ts";

/** Reads a versioned file that agb wrote. A damaged one, or one from a newer agb, is refused and left untouched. */
export function readStored<T extends { version: number }>(path: string, known: number, remedy: string): T | undefined {
  const text = readText(path);
  if (text === undefined) return undefined;
  let value: unknown;
  try {
    value = JSON.parse(text.replace(/^\uFEFF/, ""));
  } catch {
    // Reported below, without the parser's message, which quotes the text.
  }
  if (!isObject(value) || typeof value.version !== "number") {
    throw new Failure({ code: "damaged", where: path, message: "it is damaged", remedy });
  }
  if (value.version > known) {
    const message = `it has format version ${value.version}, and this agb knows only up to ${known}`;
    throw new Failure({ code: "too-new", where: path, message, remedy: "Upgrade agb." });
  }
  return value as unknown as T;
}
