// Puts the web page into the bundle ready-made, in place of the module that builds it from its sources.

import { Buffer } from "node:buffer";
import { gzipSync } from "node:zlib";
import { pageFiles } from "../../core/web/page_files.ts";

/** Only the module that is replaced imports it. */
export const BUILD_TOOL = "esbuild";

export async function withPage(chunks: Map<string, string>): Promise<Map<string, string>> {
  const name = [...chunks.keys()].find((name) => name.startsWith("page_files-"));
  if (!name) return chunks;
  // Deno reads and hashes the whole bundle at each start, so the page is as small as it can be.
  const packed = gzipSync(Buffer.from(JSON.stringify(await pageFiles())), { level: 9 }).toString("base64");
  const module = `export function pageFiles() {
    const bytes = new Blob([Uint8Array.fromBase64("${packed}")]).stream();
    return new Response(bytes.pipeThrough(new DecompressionStream("gzip"))).json();
  }`;
  return new Map([...chunks, [name, module]]);
}
