// A project is a profile that nobody wrote: its `.mcp.json` and `.agents/skills`, for the agents that read neither.

import { join } from "@std/path";
import { type Environment, expandPath } from "../host/environment.ts";
import { realPath, statOf } from "../host/files.ts";
import type { Adapter } from "../model/adapter.ts";
import { Failure } from "../model/problem.ts";
import type { Target } from "../model/target.ts";
import type { Profile } from "./profile.ts";
import { locate } from "./targets.ts";

/** Starts the name of a project's profile, in the state too. */
export const PROJECT_PREFIX = "project:";

export function findProject(environment: Environment, written: string): string {
  const dir = realPath(expandPath(environment, environment.cwd, written));
  const refusal = (message: string): Failure =>
    new Failure({ code: "no-project", where: dir, message, remedy: "Name the project's folder." });
  if (!statOf(dir)?.isDirectory) throw refusal("it is not a folder");
  if (dir === environment.home) throw refusal("the home is not a project");
  return dir;
}

export function projectProfile(
  environment: Environment,
  adapters: readonly Adapter[],
  dir: string,
  key: string,
): Profile {
  const sources = { servers: join(dir, ".mcp.json"), skills: join(dir, ".agents", "skills") };
  const targets = adapters.map((adapter): Target => {
    const { servers, skills } = locate(environment, adapter, { project: dir });
    const layout = { skills, servers: servers?.files.includes(sources.servers) ? undefined : servers };
    return { name: adapter.target ?? adapter.id, adapter, layout };
  });
  return {
    name: PROJECT_PREFIX + key,
    manifest: { path: sources.servers, text: "{}", raw: {}, data: {} },
    project: dir,
    targets: targets.filter(({ layout }) => layout.servers || layout.skills),
    broken: [],
    shared: dir,
    sources,
    copies: false,
    servers: new Map(),
    skills: new Map(),
    serverOverrides: new Map(),
    skillOverrides: new Map(),
    resolvePath: (path) => expandPath(environment, dir, path),
  };
}
