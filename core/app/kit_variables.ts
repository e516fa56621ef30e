import { join } from "@std/path";
import type { Environment } from "../host/environment.ts";

/** The variables that make an agent keep its logins and sessions in `home`, given its adapter's `kitEnv`. */
export function kitVariables(
  { os, vars, home: userHome }: Environment,
  home: string,
  kitEnv: Readonly<Record<string, string>>,
): Record<string, string> {
  const moved = Object.fromEntries(Object.entries(kitEnv).map(([name, folder]) => [name, join(home, folder)]));
  if (!moved.XDG_DATA_HOME || os === "windows") return moved;
  // A server's uv would follow that variable, and cannot work on a drive without links.
  const uv = join(vars.XDG_DATA_HOME || join(userHome, ".local", "share"), "uv");
  return {
    ...moved,
    UV_TOOL_DIR: vars.UV_TOOL_DIR || join(uv, "tools"),
    UV_PYTHON_INSTALL_DIR: vars.UV_PYTHON_INSTALL_DIR || join(uv, "python"),
  };
}
