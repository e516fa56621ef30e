// The pinned runtimes, and how their makers name and lay out the downloads.

export type RuntimeCommand = "npx" | "uvx";

export interface Platform {
  os: string;
  arch: "x86_64" | "aarch64";
}

export interface Release {
  command: RuntimeCommand;
  name: string;
  version: string;
  /** Where people install it by themselves. */
  homepage: string;
  mirrorVariable: string;
  /** What a mirror stands in for. `archive` and `checksums` are relative to it. */
  origin: string;
  archive: string;
  checksums: string;
  /** The folder that wraps everything in the archive, with its slash. */
  wrapper: string;
  /** The command's file, relative to the unpacked folder. */
  executable: string;
}

const NODE_VERSION = "24.19.0";
const UV_VERSION = "0.12.21";

/** The musl build of uv is static, so it runs on every Linux. */
const UV_SYSTEMS: Record<string, string> = {
  linux: "unknown-linux-musl",
  darwin: "apple-darwin",
  windows: "pc-windows-msvc",
};

/** The variables that tell uv where to keep things, and the folders beside it that they are given. */
export const UV_FOLDERS: Readonly<Record<string, string>> = {
  UV_CACHE_DIR: "uv-cache",
  UV_PYTHON_INSTALL_DIR: "uv-python",
  UV_TOOL_DIR: "uv-tools",
};

/** Such as `linux-x64` or `windows-arm64`. */
export function platformName({ os, arch }: Platform): string {
  return `${os}-${arch === "aarch64" ? "arm64" : "x64"}`;
}

export function releaseOf(command: RuntimeCommand, platform: Platform): Release {
  return command === "npx" ? nodeRelease(platform) : uvRelease(platform);
}

function nodeRelease(platform: Platform): Release {
  const isWindows = platform.os === "windows";
  const stem = `node-v${NODE_VERSION}-${platformName(platform).replace("windows", "win")}`;
  return {
    command: "npx",
    name: "Node",
    version: NODE_VERSION,
    homepage: "https://nodejs.org",
    mirrorVariable: "AGB_NODE_MIRROR",
    origin: "https://nodejs.org/dist",
    archive: `v${NODE_VERSION}/${stem}.${isWindows ? "zip" : "tar.gz"}`,
    checksums: `v${NODE_VERSION}/SHASUMS256.txt`,
    wrapper: `${stem}/`,
    executable: isWindows ? "npx.cmd" : "bin/npx",
  };
}

function uvRelease({ os, arch }: Platform): Release {
  const isWindows = os === "windows";
  const stem = `uv-${arch}-${UV_SYSTEMS[os]}`;
  const archive = `${UV_VERSION}/${stem}.${isWindows ? "zip" : "tar.gz"}`;
  return {
    command: "uvx",
    name: "uv",
    version: UV_VERSION,
    homepage: "https://docs.astral.sh/uv",
    mirrorVariable: "AGB_UV_MIRROR",
    origin: "https://github.com/astral-sh/uv/releases/download",
    archive,
    checksums: `${archive}.sha256`,
    wrapper: isWindows ? "" : `${stem}/`,
    executable: isWindows ? "uvx.exe" : "uvx",
  };
}
