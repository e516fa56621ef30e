#!/bin/sh
# Installs agb's executable on Linux or macOS, once it matches the release's checksum.
#
#   install.sh RELEASE_URL
#
# RELEASE_URL (or AGB_RELEASE_URL) is the folder that holds the executables and SHA256SUMS.
# AGB_INSTALL_DIR is where agb goes; the default is ~/.local/bin.
set -eu

fail() {
  printf 'install.sh: %s\n' "$1" >&2
  exit 1
}

has() {
  command -v "$1" >/dev/null 2>&1
}

asset_name() {
  case $(uname -s) in
    Linux) os=linux ;;
    Darwin) os=darwin ;;
    *) fail "this script is for Linux and macOS. On Windows, use install.ps1." ;;
  esac
  case $(uname -m) in
    x86_64 | amd64) arch=x64 ;;
    aarch64 | arm64) arch=arm64 ;;
    *) fail "there is no executable for $(uname -m), only for x64 and Arm." ;;
  esac
  echo "agb-$os-$arch"
}

download() {
  if has curl; then
    curl --fail --silent --show-error --location --speed-limit 1 --speed-time 30 --output "$work/$1" "$release/$1"
  elif has wget; then
    wget -q -T 30 -O "$work/$1" "$release/$1"
  else
    fail "curl or wget is needed."
  fi || fail "cannot download $1. Check the release address."
}

checksum_of() {
  if has sha256sum; then sha256sum; else shasum -a 256; fi <"$1" | cut -d ' ' -f 1
}

# All is in functions, so a script that is cut short on its way into `sh` does nothing.
main() {
  release=${1:-${AGB_RELEASE_URL:-}}
  [ -n "$release" ] || fail "give the release's address as an argument, or in AGB_RELEASE_URL."
  release=${release%/}
  dir=${AGB_INSTALL_DIR:-$HOME/.local/bin}
  asset=$(asset_name)
  has sha256sum || has shasum || fail "sha256sum or shasum is needed."
  [ ! -d "$dir/agb" ] || fail "$dir/agb is a folder. Move it, or set AGB_INSTALL_DIR."

  # On the same drive as its final place, so that one rename replaces an older agb.
  mkdir -p "$dir"
  work=$(mktemp -d "$dir/.agb-install.XXXXXX")
  trap 'rm -rf "$work"' EXIT
  trap 'exit 1' HUP INT TERM

  download SHA256SUMS
  expected=$(awk -v name="$asset" '$2 == name || $2 == "*" name { print $1 }' "$work/SHA256SUMS")
  [ -n "$expected" ] || fail "SHA256SUMS does not list $asset."
  download "$asset"
  [ "$(checksum_of "$work/$asset")" = "$expected" ] || fail "$asset does not match its checksum. Nothing was installed."
  chmod 755 "$work/$asset"
  mv -f "$work/$asset" "$dir/agb"

  printf 'Installed %s\n' "$dir/agb"
  case :$PATH: in
    *:"$dir":*) ;;
    *) printf 'Add %s to your PATH.\n' "$dir" ;;
  esac
}

main "$@"
