// A stored home as one JSON value, since git would lose its modes and obey the `.gitignore` files in it.

import { dirname, join } from "@std/path";
import xxhash from "xxhash-wasm";
import { Home } from "../support/home.ts";

export const PASSPHRASE = "dummy passphrase é";

const { h64 } = await xxhash();

/** Format 1's name for a machine and home. It must not come from agb's code, or a change there would go unseen. */
function originOf({ dir }) {
  const machine = Deno.build.os === "darwin" ? Deno.statSync(dirname(dir)).birthtime.getTime() : Deno.hostname();
  const text = `${machine}\n${dir}`;
  return h64(text, h64(text)).toString(16).padStart(16, "0");
}

/** Every path with its `link`, or its `mode` and, for a file, its `text`. */
export function pack(home, skip) {
  const neutral = (text) => text.replaceAll(home.dir, "@HOME@").replaceAll(originOf(home), "@ORIGIN@");
  const entries = Object.entries(home.snapshot({ skip })).map(([path, [content, bits]]) => {
    const [info, mode] = [home.lstat(path), (bits & 0o777).toString(8)];
    if (info.isSymlink) return [path, { link: neutral(Deno.readLinkSync(home.path(path))) }];
    return [path, info.isFile ? { mode, text: neutral(content) } : { mode }];
  });
  return Object.fromEntries(entries.sort(([a], [b]) => a < b ? -1 : 1));
}

/** A new home that holds these layers, each over the last. In a layer, `null` takes a path away. */
export function unpack(...layers) {
  const home = new Home();
  const local = (text) => text.replaceAll("@HOME@", home.dir).replaceAll("@ORIGIN@", originOf(home));
  for (const [path, node] of Object.entries(Object.assign({}, ...layers))) {
    if (node === null) continue;
    Deno.mkdirSync(dirname(join(home.dir, path)), { recursive: true });
    if (node.link) Deno.symlinkSync(local(node.link), home.path(path));
    else if (node.text === undefined) Deno.mkdirSync(home.path(path), { recursive: true });
    else home.write(path, local(node.text));
    if (node.mode) Deno.chmodSync(home.path(path), parseInt(node.mode, 8));
  }
  return home;
}
