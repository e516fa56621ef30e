// Asking the user's git about one file, without letting the repository run anything.

import { basename, dirname, join } from "@std/path";
import { attempt } from "../model/problem.ts";
import type { Environment } from "./environment.ts";
import { lstatOf } from "./files.ts";
import { findCommand } from "./processes.ts";

const PATIENCE_MS = 5000;
/** What git needs to find the user's own ignore rules. */
const PASSED_ON = ["PATH", "SystemRoot", "XDG_CONFIG_HOME", "GIT_CONFIG_GLOBAL"];
/** A repository's config can name programs: a file monitor, and transports for objects that it lacks. */
const SAFE_SETTINGS = ["-c", "core.fsmonitor=", "-c", "safe.bareRepository=explicit"];
const SAFE_VARIABLES = { GIT_ALLOW_PROTOCOL: "none", GIT_NO_LAZY_FETCH: "1", GIT_OPTIONAL_LOCKS: "0" };

/** `untracked` is what `git add` would take. `unknown` is inside a repository that git gives no answer for. */
export type Tracking = "tracked" | "untracked" | "unknown";

/** The nearest working tree that holds a folder. */
export function workingTreeOf(folder: string): string | undefined {
  if (attempt(() => lstatOf(join(folder, ".git")))) return folder;
  return dirname(folder) === folder ? undefined : workingTreeOf(dirname(folder));
}

/** Nothing for a file that is ignored, or in no repository. */
export async function trackingOf(environment: Environment, file: string): Promise<Tracking | undefined> {
  if (!workingTreeOf(dirname(file))) return undefined;
  const git = findCommand(environment, "git");
  if (!git) return "unknown";
  const { vars, home } = environment;
  const passed = Object.fromEntries(PASSED_ON.flatMap((name) => vars[name] ? [[name, vars[name]]] : []));
  const query = ["--literal-pathspecs", "ls-files", "-t", "--cached", "--others", "--exclude-standard"];
  const { success, stdout } = await new Deno.Command(git, {
    args: [...SAFE_SETTINGS, ...query, "--", basename(file)],
    cwd: dirname(file),
    clearEnv: true,
    env: { ...passed, HOME: home, ...SAFE_VARIABLES },
    stdin: "null",
    signal: AbortSignal.timeout(PATIENCE_MS),
  }).output();
  if (!success) return "unknown";
  if (stdout.length > 0) return new TextDecoder().decode(stdout).startsWith("?") ? "untracked" : "tracked";
}
