// Outside Windows, Node ships `npm` and `npx` as links, and npm links the commands of every package that it installs.
// FAT drives hold no links, so scripts that find their target from their own place stand in for both.

import { join } from "@std/path";
import { statOf } from "../files.ts";
import { createFile } from "../write.ts";

const PRELOAD = "agb-command-scripts.cjs";

/** Runs inside npm's process alone, and matters only once the drive has refused a link. */
const PRELOAD_CODE = String.raw`const fs = require("node:fs/promises");
const { basename, dirname } = require("node:path");
const { symlink } = fs;
fs.symlink = (target, path, type) =>
  symlink(target, path, type).catch((error) => {
    if (!["EPERM", "ENOSYS", "ENOTSUP"].includes(error.code) || basename(dirname(path)) !== ".bin") throw error;
    const quoted = "'" + target.replaceAll("'", "'\\''") + "'";
    return fs.writeFile(path, '#!/bin/sh\nexec "$' + '{0%/*}"/' + quoted + ' "$@"\n');
  });
`;

/** Adds `bin/npm` and `bin/npx` to an unpacked Node. */
export function writeNpmLaunchers(folder: string): void {
  createFile(join(folder, PRELOAD), PRELOAD_CODE, { mode: 0o644 });
  for (const command of ["npm", "npx"]) {
    const script = `lib/node_modules/npm/bin/${command}-cli.js`;
    if (statOf(join(folder, script))) createFile(join(folder, "bin", command), launcher(script), { mode: 0o755 });
  }
}

/** It names the cache again, because some agents pass a server little more than PATH. */
function launcher(script: string): string {
  return `#!/bin/sh
root=\${0%/*}/..
export npm_config_cache="\${npm_config_cache:-$root/../npm-cache}"
exec "$root/bin/node" --require "$root/${PRELOAD}" "$root/${script}" "$@"
`;
}
