// Packs the npm release, which holds the bundle in place of the sources.
//
// A `prepack` script would be the usual way, but with one `npm install --global git+…` leaves a dangling link.

import { dirname, fromFileUrl, join, resolve } from "@std/path";
import manifest from "../../package.json" with { type: "json" };
import { bundle } from "../bundle.ts";

const ROOT = fromFileUrl(new URL("../..", import.meta.url));
const COPIED = [manifest.bin.agb, "LICENSE", "README.md", "setup.schema.json"];

/** Writes the tarball into `folder`, and gives its path. */
export async function pack(folder: string = join(ROOT, "dist")): Promise<string> {
  const staging = await Deno.makeTempDir({ prefix: "agb-pack-" });
  try {
    await bundle(join(staging, "dist", "agb.js"), join(staging, "dist"));
    for (const path of COPIED) {
      await Deno.mkdir(dirname(join(staging, path)), { recursive: true });
      await Deno.copyFile(join(ROOT, path), join(staging, path));
    }
    const released = { ...manifest, files: ["dist", ...COPIED] };
    await Deno.writeTextFile(join(staging, "package.json"), `${JSON.stringify(released, null, 2)}\n`);
    await Deno.mkdir(folder, { recursive: true });
    const args = ["pack", "--loglevel=warn", "--pack-destination", resolve(folder)];
    const { success, stdout } = await new Deno.Command("npm", { args, cwd: staging, stderr: "inherit" }).output();
    if (!success) throw new Error("npm pack failed");
    return join(folder, new TextDecoder().decode(stdout).trim());
  } finally {
    await Deno.remove(staging, { recursive: true });
  }
}

if (import.meta.main) console.log(await pack(Deno.args[0]));
