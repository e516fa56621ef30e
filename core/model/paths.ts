// The path functions for code that every sync runs. Those of `@std/path` walk a path letter by letter, which is slow
// before V8 has warmed up, so a path that is already in normal form is spared the walk.

import * as std from "@std/path";

const ODD_PART = /\/\.{0,2}(?:\/|$)/;

function isNormal(path: string): boolean {
  return path[0] === "/" && std.SEPARATOR === "/" && !ODD_PART.test(path);
}

export function join(first: string, ...rest: string[]): string {
  const path = `${first}/${rest.join("/")}`;
  return first && isNormal(path) ? path : std.join(first, ...rest);
}

export function resolve(base: string, path: string): string {
  const joined = path[0] === "/" || !base ? path : `${base}/${path}`;
  return isNormal(joined) ? joined : std.resolve(base, path);
}

export function dirname(path: string): string {
  return isNormal(path) ? path.slice(0, path.lastIndexOf("/") || 1) : std.dirname(path);
}

export function basename(path: string): string {
  return isNormal(path) ? path.slice(path.lastIndexOf("/") + 1) : std.basename(path);
}
