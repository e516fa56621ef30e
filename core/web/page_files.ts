// Builds the client from its sources. In the bundle, this module is replaced by its result.

import { basename, fromFileUrl } from "@std/path";
import * as esbuild from "esbuild";

/** The text of each file of the page, by name. */
export async function pageFiles(): Promise<Record<string, string>> {
  // The libraries are in Deno's cache, where esbuild would not look.
  const fromDeno: esbuild.Plugin = {
    name: "deno",
    setup(build: esbuild.PluginBuild): void {
      build.onResolve({ filter: /^(preact|diff)\b/ }, ({ path }) => ({ path: fromFileUrl(import.meta.resolve(path)) }));
    },
  };
  try {
    const { outputFiles } = await esbuild.build({
      absWorkingDir: fromFileUrl(new URL("client", import.meta.url)),
      entryPoints: ["index.html", "icon.svg", "main.tsx", "style.css"],
      loader: { ".html": "copy", ".svg": "copy" },
      outdir: ".",
      bundle: true,
      minify: true,
      charset: "utf8",
      format: "esm",
      target: ["chrome117", "firefox121", "safari17.4"],
      jsx: "automatic",
      jsxImportSource: "preact",
      tsconfigRaw: {},
      plugins: [fromDeno],
      write: false,
    });
    return Object.fromEntries(outputFiles.map(({ path, text }) => [basename(path), text]));
  } finally {
    await esbuild.stop();
  }
}
