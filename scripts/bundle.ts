// Builds agb as one file, in which a sync pays nothing for the code of other commands.
//
// A plain bundle would not do: it hoists every `node:` import to the top, and V8 scans all of its code at each start.
// So the program is split at its dynamic imports. What a sync needs becomes ordinary code, which Deno's code cache
// covers, and every other chunk becomes text that is compiled on first use.

import { dirname, fromFileUrl, join } from "@std/path";
import { link } from "./bundle/link.ts";
import { NOTICES, noticesFor } from "./bundle/notices.ts";
import { BUILD_TOOL, withPage } from "./bundle/page.ts";

const ROOT = fromFileUrl(new URL("..", import.meta.url));
/** Deno would not find it by itself in an install from git, which is under `node_modules`. */
const CONFIG = join(ROOT, "deno.json");

/** The chunks to have ready at start, which are named after their modules. What they import statically comes along. */
const EAGER = /^(main|(sync|run|transaction)-\w+)\.js$/;

/** The chunks that only some syncs need, such as those with memory or in a kit. They are not compressed. */
const PLAIN = /^(mod|moved_kit|hidden|project|instruction_rules)-\w+\.js$/;

/** Writes the bundle to `output`, and gives that path. The licences of its packages go into `noticesDir`. */
export async function bundle(output: string, noticesDir?: string): Promise<string> {
  const chunks = await split(join(ROOT, "main.ts"));
  const code = await link(await withPage(chunks), { eager: EAGER, plain: PLAIN });
  await Deno.mkdir(dirname(output), { recursive: true });
  // By a rename, so that a command which starts meanwhile never reads half a program.
  const partial = `${output}.${crypto.randomUUID()}.partial`;
  await Deno.writeTextFile(partial, code);
  await Deno.rename(partial, output);
  if (noticesDir) {
    const page = await split(join(ROOT, "core", "web", "client", "main.tsx"));
    await Deno.writeTextFile(join(noticesDir, NOTICES), noticesFor([...chunks.values(), ...page.values()], ROOT));
  }
  return output;
}

/** The program as ES modules, by file name. */
async function split(entry: string): Promise<Map<string, string>> {
  const folder = await Deno.makeTempDir({ prefix: "agb-bundle-" });
  try {
    const { success, stderr } = await new Deno.Command(Deno.execPath(), {
      args: ["bundle", "--config", CONFIG, "--code-splitting", "--external", BUILD_TOOL, "--outdir", folder, entry],
      cwd: ROOT,
    }).output();
    if (!success) throw new Error(`Cannot bundle ${entry}:\n${new TextDecoder().decode(stderr)}`);
    const names = [...Deno.readDirSync(folder)].map(({ name }) => name).sort();
    return new Map(names.map((name) => [name, Deno.readTextFileSync(join(folder, name))]));
  } finally {
    await Deno.remove(folder, { recursive: true });
  }
}

if (import.meta.main) {
  const dist = join(ROOT, "dist");
  const output = await (Deno.args[0] ? bundle(Deno.args[0]) : bundle(join(dist, "agb.js"), dist));
  console.log(`${output} (${Math.round(Deno.statSync(output).size / 1024)} KiB)`);
}
