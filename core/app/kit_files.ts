// The text files of a kit. The launchers keep Deno's cache inside it, so that nothing is written outside.
// They also stop Deno from putting itself on PATH as `node`, which costs a second copy of it on a drive without links
// and would hide from agents that Node is missing.

import type { Adapter } from "../model/adapter.ts";

export const LAUNCHER_MARK = "Starts the agb of this kit";

export const SHELL_LAUNCHER = `#!/bin/sh
# ${LAUNCHER_MARK}, wherever the kit is mounted.
self=$0
[ -L "$self" ] && self=$(readlink -f "$self")
case $self in */*) ;; *) self=./$self ;; esac
kit=$(CDPATH= cd -- "\${self%/*}/" && pwd -P) || exit 2
case $(command -p uname -sm) in
  Darwin\\ arm64) platform=darwin-arm64 ;;
  Darwin*) platform=darwin-x64 ;;
  MINGW* | MSYS* | CYGWIN*) exec "$kit/agb.cmd" "$@" ;;
  *aarch64 | *arm64) platform=linux-arm64 ;;
  *) platform=linux-x64 ;;
esac
export AGB_CONFIG="$kit/data/config.json" DENO_DIR="$kit/data/cache" HOME="\${HOME:-$kit/data/homes}"
export DENO_NO_UPDATE_CHECK=1 DENO_DISABLE_NODE_SHIM=1
[ -f "$kit/bin/$platform/agb" ] && exec "$kit/bin/$platform/agb" "$@"
[ -f "$kit/bin/$platform/deno" ] && exec "$kit/bin/$platform/deno" run -A --no-config --no-lock "$kit/bin/agb.js" "$@"
echo "This kit has no program for $platform. Add one: agb kit add-platform FILE --kit $kit" >&2
exit 2
`;

export const BATCH_LAUNCHER = `@echo off
rem ${LAUNCHER_MARK}, whatever its drive letter.
setlocal
set "AGB_CONFIG=%~dp0data\\config.json"
set "DENO_DIR=%~dp0data\\cache"
set "DENO_NO_UPDATE_CHECK=1"
set "DENO_DISABLE_NODE_SHIM=1"
set "AGB_BIN=%~dp0bin\\windows-x64"
if /i "%PROCESSOR_ARCHITECTURE%"=="ARM64" if exist "%~dp0bin\\windows-arm64" set "AGB_BIN=%~dp0bin\\windows-arm64"
if exist "%AGB_BIN%\\agb.exe" goto executable
if exist "%AGB_BIN%\\deno.exe" goto runtime
echo This kit has no program for Windows. Add one with: agb kit add-platform FILE 1>&2
exit /b 2
:executable
"%AGB_BIN%\\agb.exe" %*
exit /b %errorlevel%
:runtime
"%AGB_BIN%\\deno.exe" run -A --no-config --no-lock "%~dp0bin\\agb.js" %*
exit /b %errorlevel%
`.replaceAll("\n", "\r\n");

/** Each agent gets a home in the kit with its skills inside, and all share one folder. */
export function kitManifest(adapters: readonly Adapter[]): string {
  const targets = adapters.map(({ id, target = id }) => ({ id, target }));
  const byTarget = (value: (target: string, agent: string) => object) =>
    Object.fromEntries(targets.map(({ id, target }) => [target, value(target, id)]));
  const manifest = {
    accounts: byTarget((target, agent) => ({ agent, home: `homes/${target}` })),
    setup: {
      version: 1,
      destinations: byTarget((target) => ({ skillsDir: `homes/${target}/skills` })),
      profiles: { kit: { targets: targets.map(({ target }) => target), shared: "shared" } },
    },
  };
  return `${JSON.stringify(manifest, null, 2)}\n`;
}
