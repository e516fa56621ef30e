// Puts the web page into the bundle ready-made, in place of the module that builds it from its sources.

import { pageFiles } from "../../core/web/page_files.ts";

/** Only the module that is replaced imports it. */
export const BUILD_TOOL = "esbuild";

export async function withPage(chunks: Map<string, string>): Promise<Map<string, string>> {
  const name = [...chunks.keys()].find((name) => name.startsWith("page_files-"));
  if (!name) return chunks;
  const module = `export const pageFiles = async () => (${JSON.stringify(await pageFiles())});`;
  return new Map([...chunks, [name, module]]);
}
