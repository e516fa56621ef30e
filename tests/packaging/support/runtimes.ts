// Releases of Node and uv for a loopback mirror.

import { basename } from "@std/path";
import { packTar } from "modern-tar";
import { provideRuntimes } from "../../../core/host/runtimes/mod.ts";
import { checksumLine } from "./mirror.ts";

/** An archive in a release's layout. Each value is an executable's text, or `{ link }`. */
export async function tarGz({ wrapper }, files) {
  const tar = await packTar(
    Object.entries(files).map(([path, body]) =>
      typeof body === "string"
        ? { header: { name: wrapper + path, size: body.length, mode: 0o755 }, body }
        : { header: { name: wrapper + path, size: 0, type: "symlink", linkname: body.link } }
    ),
  );
  return await new Response(new Blob([tar]).stream().pipeThrough(new CompressionStream("gzip"))).bytes();
}

/** The files that a mirror holds for a release. */
export function publish({ archive, checksums }, bytes) {
  return { [archive]: bytes, [checksums]: checksumLine("another.zip", "") + checksumLine(basename(archive), bytes) };
}

/** Provides runtimes from a mirror, and notes the questions and the progress. */
export async function provide(dir, { url }, needed, answer = true) {
  const [asked, progress] = [[], []];
  const result = await provideRuntimes({
    needed,
    dir,
    vars: { PATH: "/usr/bin", AGB_NODE_MIRROR: url, AGB_UV_MIRROR: `${url}/` },
    mayInstall: (what) => (asked.push(what), answer),
    onProgress: (...step) => progress.push(step),
  });
  return { ...result, asked, progress };
}
