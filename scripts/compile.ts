// Builds agb as one executable in dist/, named as a release names it. Deno downloads the target's base runtime.

import { parseArgs } from "@std/cli";
import { fromFileUrl, join } from "@std/path";
import { platformName } from "../core/host/runtimes/releases.ts";
import { bundle } from "./bundle.ts";

const DIST = fromFileUrl(new URL("../dist", import.meta.url));

/** What `deno compile` can build for, by the name of each platform. */
export const TARGETS: Readonly<Record<string, string>> = {
  "linux-x64": "x86_64-unknown-linux-gnu",
  "linux-arm64": "aarch64-unknown-linux-gnu",
  "darwin-x64": "x86_64-apple-darwin",
  "darwin-arm64": "aarch64-apple-darwin",
  "windows-x64": "x86_64-pc-windows-msvc",
  "windows-arm64": "aarch64-pc-windows-msvc",
};

export function assetName(platform: string): string {
  return `agb-${platform}${platform.startsWith("windows") ? ".exe" : ""}`;
}

async function compile(platform: string): Promise<number> {
  const folder = await Deno.makeTempDir({ prefix: "agb-compile-" });
  try {
    await Deno.mkdir(DIST, { recursive: true });
    await bundle(join(folder, "agb.js"), DIST);
    // Without a config, the executable embeds the bundle alone. A code cache would be a file outside a kit.
    const flags = ["--allow-all", "--no-config", "--no-check", "--no-code-cache"];
    const args = ["compile", ...flags, "--target", TARGETS[platform], "--output", join(DIST, assetName(platform))];
    return (await new Deno.Command(Deno.execPath(), { args: [...args, "agb.js"], cwd: folder }).spawn().status).code;
  } finally {
    await Deno.remove(folder, { recursive: true });
  }
}

function usage(): never {
  console.error(`Usage: deno task compile [--target ${Object.keys(TARGETS).join("|")}]`);
  Deno.exit(2);
}

if (import.meta.main) {
  const { target = platformName(Deno.build) } = parseArgs(Deno.args, { string: ["target"], unknown: usage });
  // Deno's own name for a target will do as well.
  const [platform] = Object.entries(TARGETS).find((names) => names.includes(String(target))) ?? usage();
  Deno.exit(await compile(platform));
}
