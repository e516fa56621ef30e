// Some agents pass a server little more than PATH, so outside Windows a script tells uv of its folders again.

import { join } from "@std/path";
import { createFile, rename } from "../write.ts";
import { UV_FOLDERS } from "./releases.ts";

/** It must not start with "uvx", or the rest would be taken for the suffix of the `uv` to run. */
const REAL = "real-uvx";

const LAUNCHER = `#!/bin/sh
base=$(CDPATH= cd -- "\${0%/*}/.." && pwd) || exit 2
# uv cannot work on a drive without links.
if command -p ln -s . "$base/.link-$$" 2>/dev/null; then
  command -p rm "$base/.link-$$"
${Object.entries(UV_FOLDERS).map(([name, folder]) => `  export ${name}="\${${name}:-$base/${folder}}"`).join("\n")}
fi
exec "\${0%/*}/${REAL}" "$@"
`;

/** Puts the script in the place of `uvx`, in an unpacked uv. */
export function writeUvxLauncher(folder: string): void {
  rename(join(folder, "uvx"), join(folder, REAL));
  createFile(join(folder, "uvx"), LAUNCHER, { mode: 0o755 });
}
