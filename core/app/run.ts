// Everything that happens before an agent starts.

import { resolve } from "@std/path";
import { type Environment, withoutVariable } from "../host/environment.ts";
import { isInside, lstatOf, readText, realPath } from "../host/files.ts";
import { findCommand } from "../host/processes.ts";
import { createFolder } from "../host/write.ts";
import { usesCredentials } from "../model/bridge.ts";
import { dirname, join } from "../model/paths.ts";
import { attempt, Failure } from "../model/problem.ts";
import { formatText } from "../model/server.ts";
import type { Target } from "../model/target.ts";
import type { Context } from "../plan/board.ts";
import { planSync } from "../plan/make_plan.ts";
import { copiesMemory } from "../plan/memory/mode.ts";
import { mainFile } from "../plan/servers/board.ts";
import type { ServerLibrary } from "../plan/servers/library.ts";
import { loadManifest } from "../sources/manifest.ts";
import { pickProfile, profilesOf } from "../sources/profile.ts";
import { findTarget, listTargets } from "../sources/targets.ts";
import { trustedProjects } from "../store/trust.ts";
import { openTargets, type Scope, type Session, withProfile } from "./session.ts";
import type { Outcome } from "./transact.ts";

export interface RunOptions {
  target: string;
  args: string[];
  profile?: string;
  /** Told how each sync went. None of that stops the agent. */
  onSync(result: Outcome | Failure): void;
  onWarning(warning: string): void;
  mayInstall(what: string): boolean;
  onProgress(what: string, done: number, total: number | undefined): void;
}

export interface Launch {
  path: string;
  args: string[];
  env: Record<string, string>;
  /** One of its servers will open the credential store. */
  usesCredentials: boolean;
}

const RUNTIME_COMMANDS = ["npx", "uvx"] as const;

/** Syncs, provides what the servers need, and says how to start the agent on its account. */
export async function prepareLaunch(session: Session, options: RunOptions): Promise<Launch> {
  const { workspace, workspace: { environment } } = session;
  const manifest = loadManifest(workspace.manifest);
  const targets = await openTargets(session, manifest, [options.target.toLowerCase()]);
  const target = findTarget(targets, options.target);
  if (!target) {
    throw new Failure({
      code: "no-target",
      message: `"${options.target}" is not a target`,
      remedy: listTargets(targets),
    });
  }
  if ("problem" in target) throw new Failure(target.problem);
  const path = commandOf(session, target);

  const needs: Needs = { commands: new Set(), credentials: false };
  let memoryArgs: string[] = [];
  async function syncFirst(scope: Scope): Promise<void> {
    try {
      options.onSync(
        await withProfile(session, { ...scope, command: "run", skipConflicts: true }, async (context) => {
          noteNeeds(await planSync(context), target!.name, needs);
          if (!scope.project) memoryArgs = memoryArgsFor(context, target as Target, options.args);
        }),
      );
    } catch (error) {
      if (!(error instanceof Failure)) throw error;
      options.onSync(error);
    }
  }
  if (manifest && (options.profile || Object.keys(profilesOf(manifest)).length > 0)) {
    await syncFirst({ manifest, profile: pickProfile(manifest, options.profile, target.name) });
  }
  const project = attempt(() => currentProject(session));
  if (project instanceof Failure) options.onSync(project);
  else if (project) await syncFirst({ project });

  const env = accountVariables(environment, target);
  const kitEnv = target.adapter.launch?.kitEnv;
  if (kitEnv && workspace.kit && target.home && isInside(workspace.kit, target.home)) {
    Object.assign(env, (await import("./kit_variables.ts")).kitVariables(environment, target.home, kitEnv));
  }
  const needed = RUNTIME_COMMANDS.filter((command) =>
    needs.commands.has(command) && !findCommand(environment, command)
  );
  if (needed.length > 0) {
    const { provideRuntimes } = await import("../host/runtimes/mod.ts");
    const mayInstall = workspace.kit ? () => true : options.mayInstall;
    const provided = await provideRuntimes({
      ...options,
      needed,
      dir: join(workspace.dir, "runtimes"),
      vars: env,
      mayInstall,
    });
    provided.warnings.forEach(options.onWarning);
    Object.assign(env, provided.vars);
  }
  return { path, args: [...memoryArgs, ...options.args], env, usesCredentials: needs.credentials };
}

function commandOf({ workspace: { environment } }: Session, { name, adapter, home }: Target): string {
  const { launch } = adapter;
  const refusal = (message: string, remedy: string) => new Failure({ code: "cannot-start", message, remedy });
  if (!launch) throw refusal(`${adapter.name} has no command to start`, "Run agb sync, then start it yourself.");
  if (home && !launch.homeEnv) {
    throw refusal(
      `${adapter.name} has no known way to start in the home of "${name}"`,
      `Point it at ${home} yourself.`,
    );
  }
  const path = findCommand(environment, launch.command);
  if (!path) throw refusal(`"${launch.command}" is not on PATH`, `Install ${adapter.name}, then try again.`);
  return path;
}

function accountVariables(
  environment: Environment,
  { adapter, home, layout }: Target,
): Record<string, string> {
  const homeEnv = adapter.launch?.homeEnv ?? "";
  // An inherited value would start the agent on another account than the one just synced.
  const env = withoutVariable(environment, homeEnv);
  // Setting the variable to Claude's default folder would move its config file into that folder.
  const usesDefault = layout.servers?.files.some((file) => home && isInside(home, file)) &&
    !isInside(home!, mainFile(layout.servers));
  if (!home || usesDefault) return env;
  if (!lstatOf(home)) createFolder(home);
  return { ...env, [homeEnv]: home };
}

/** What the target's servers need in order to start. */
interface Needs {
  commands: Set<string>;
  credentials: boolean;
}

function noteNeeds(library: ServerLibrary, target: string, needs: Needs): void {
  for (const name of new Set([...library.items.keys(), ...library.extraNames ?? []])) {
    const declared = library.invalid?.has(name) ||
      attempt(() => library.declared(name, target, library.items.get(name)?.value));
    if (declared === true || declared instanceof Failure || !declared?.enabled) continue;
    if (declared.server.transport === "stdio") needs.commands.add(formatText(declared.server.command));
    needs.credentials ||= usesCredentials(declared.options);
  }
}

/** The innermost trusted project that the current folder is in. */
function currentProject({ workspace }: Session): string | undefined {
  const around = [...trustedProjects(workspace).keys()].filter((dir) =>
    isInside(dir, realPath(workspace.environment.cwd))
  );
  return around.sort().at(-1);
}

function memoryArgsFor(context: Context, { name, adapter }: Target, userArgs: string[]): string[] {
  const accounts = context.profile.memory?.accounts ?? [];
  if (!accounts.some((account) => account.name === name) || copiesMemory(context)) return [];
  const { projectsDir, projectName, folder } = accounts[0].layout.memory!;
  const root = repositoryRoot(realPath(context.workspace.environment.cwd));
  const args = adapter.launch?.memoryArgs?.(join(projectsDir, projectName(root), folder)) ?? [];
  // The agent would take only one of the two, and the user's own comes first.
  return userArgs.some((arg) => arg.split("=")[0] === args[0]) ? [] : args;
}

/** The main working tree of the repository around `start`, whose memory all its worktrees share. */
function repositoryRoot(start: string): string {
  for (let dir = start; dirname(dir) !== dir; dir = dirname(dir)) {
    const git = lstatOf(join(dir, ".git"));
    if (!git) continue;
    const own = git.isFile && /^gitdir: (.*)/.exec(readText(join(dir, ".git")) ?? "")?.[1].trim();
    const common = own && readText(resolve(dir, own, "commondir"))?.trim();
    return common ? realPath(dirname(resolve(dir, own, common))) : dir;
  }
  return start;
}
