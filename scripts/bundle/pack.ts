// Turns a chunk into the string that the bundle's loader runs on demand.

import { Buffer } from "node:buffer";
import { gzipSync } from "node:zlib";
import { transform } from "esbuild";
import type { Packed } from "./runtime.ts";

/** Deno reads and hashes the whole bundle at each start. Below this size, that costs less than inflating does. */
const GZIP_FROM = 8 * 1024;

export async function pack(name: string, module: string, isChunk: (name: string) => boolean): Promise<Packed> {
  const { code: body } = await transform(module, {
    sourcefile: name,
    format: "cjs",
    minify: true,
    define: { "import.meta": "importMeta" },
  });
  const code = `"use strict";${body}//# sourceURL=agb:${name}`;
  const needs = [...body.matchAll(/\brequire\("(\.\/([^"]+))"\)/g)].filter(([, , name]) => isChunk(name));
  const isGzip = code.length >= GZIP_FROM;
  return {
    needs: needs.map(([, specifier]) => specifier),
    code: isGzip ? gzipSync(Buffer.from(code), { level: 9 }).toString("base64") : code,
    isGzip,
  };
}
