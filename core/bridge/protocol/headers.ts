// In the modern era, HTTP headers repeat parts of a request so that routers need not read its body.

import { HEADER_NAME } from "../../model/http.ts";
import { isObject, type Json, type JsonObject, valueAt } from "../../model/json.ts";

/** An argument that a tool's schema marks with `x-mcp-header`. */
export type Mirror = { path: string[]; header: string };

const MARK = "x-mcp-header";
const ENCODED = /^=\?base64\?(.*)\?=$/s;
const DATA_KEYWORDS = ["const", "default", "enum", "examples"];

/** The text that a header's value stands for, or nothing if its encoding is broken. */
export function decodeHeader(value: string): string | undefined {
  const encoded = ENCODED.exec(value)?.[1];
  try {
    if (encoded === undefined) return value;
    return new TextDecoder().decode(Uint8Array.fromBase64(encoded, { lastChunkHandling: "strict" }));
  } catch {
    return undefined;
  }
}

function encodeHeader(text: string): string {
  const isPlain = /^[\t -~]+$/.test(text) && text === text.trim() && !ENCODED.test(text);
  return isPlain ? text : `=?base64?${new TextEncoder().encode(text).toBase64()}?=`;
}

/** The marked arguments of a tool. Nothing if a mark breaks the rules, which makes the tool unusable over HTTP. */
export function mirrorsOf(inputSchema: Json | undefined): Mirror[] | undefined {
  const mirrors: Mirror[] = [];
  // `path` is lost once the way leads through anything but `properties`.
  function isSound(schema: Json | undefined, path?: string[]): boolean {
    if (Array.isArray(schema)) return schema.every((item) => isSound(item));
    if (!isObject(schema)) return true;
    if (MARK in schema) {
      const header = schema[MARK];
      if (!path?.length || typeof header !== "string" || !HEADER_NAME.test(header)) return false;
      if (!["string", "integer", "boolean"].includes(schema.type as string)) return false;
      if (mirrors.some((other) => other.header.toLowerCase() === header.toLowerCase())) return false;
      mirrors.push({ path, header });
    }
    return Object.entries(schema).every(([keyword, value]) =>
      keyword === "properties" && isObject(value)
        ? Object.entries(value).every(([name, property]) => isSound(property, path && [...path, name]))
        : DATA_KEYWORDS.includes(keyword) || isSound(value)
    );
  }
  return isSound(inputSchema, []) ? mirrors : undefined;
}

/** The `Mcp-Param-…` headers of one call. */
export function mirroredHeaders(mirrors: Mirror[], args: JsonObject): Record<string, string> {
  return Object.fromEntries(mirrors.flatMap(({ path, header }) => {
    const value = valueAt(args, path);
    return value === undefined || typeof value === "object"
      ? []
      : [[`Mcp-Param-${header}`, encodeHeader(String(value))]];
  }));
}
