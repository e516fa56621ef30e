// Turns a chunk into the string that the bundle's loader runs on demand.

import { brotliCompressSync } from "node:zlib";
import { transform } from "esbuild";
import type { Packed } from "./runtime.ts";

/** Below this size, compressing gains nothing. */
const COMPRESS_FROM = 1024;

/** Deno reads the whole bundle at each start, so smaller is better; but the first inflation takes 6 ms. */
export async function pack(
  name: string,
  module: string,
  isChunk: (name: string) => boolean,
  mayCompress: boolean,
): Promise<Packed> {
  const { code: body } = await transform(module, {
    sourcefile: name,
    format: "cjs",
    minify: true,
    define: { "import.meta": "importMeta" },
  });
  const code = `"use strict";${body}//# sourceURL=agb:${name}`;
  const needs = [...body.matchAll(/\brequire\("(\.\/([^"]+))"\)/g)].filter(([, , name]) => isChunk(name));
  const isCompressed = mayCompress && code.length >= COMPRESS_FROM;
  return {
    needs: needs.map(([, specifier]) => specifier),
    code: isCompressed ? brotliCompressSync(code).toString("base64") : code,
    isCompressed,
  };
}
