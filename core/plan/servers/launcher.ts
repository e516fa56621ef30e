// A routed server is installed in agents as `agb serve --server NAME`.

import { dirname, join } from "@std/path";
import type { ServersLayout } from "../../model/adapter.ts";
import { PASSPHRASE_VARIABLE, usesCredentials } from "../../model/bridge.ts";
import type { Program } from "../../model/program.ts";
import { type Server, type StdioServer, text, type Variable, variablesOf } from "../../model/server.ts";
import type { Profile } from "../../sources/profile.ts";
import type { Declaration } from "../../sources/profile_servers.ts";
import type { Workspace } from "../../store/workspace.ts";

export interface Installation {
  workspace: Workspace;
  program: Program;
}

const RELATIVE_PATH = /(^|=)\.\.?($|[\\/])/;
const behind = new WeakMap<Server, Server>();

/** It relies on neither PATH nor the agent's environment, apart from the variables that the server refers to. */
export function launcherFor(
  { workspace, program: { executable, script } }: Installation,
  profile: Profile,
  { name, target, server, options }: Declaration & { name: string; target: string },
): Server {
  const { environment: { home, os, vars, folderVars }, manifest, kit } = workspace;
  const isSource = script?.endsWith(".ts");
  const config = isSource ? ["--config", join(dirname(script!), "deno.json")] : ["--no-config", "--no-lock"];
  const args = [
    ...script ? ["run", "-A", "--quiet", ...config, script] : [],
    ...["serve", "--server", name, "--config", manifest, "--profile", profile.name],
    ...profile.serverOverrides.get(target)?.has(name) ? ["--target", target] : [],
    ...folderVars === vars ? [] : ["--home", home],
  ];

  const reader = profile.targets.find(({ name }) => name === target);
  const layout = reader?.layout.servers;
  const forwarded = variablesToForward(layout, variablesOf(server));
  // Only an encrypted store needs the passphrase, so an agent that cannot forward it still gets the server.
  const getsPassphrase = layout?.filtersEnv && usesCredentials(options) &&
    "entry" in reader!.adapter.encode(forwarding([PASSPHRASE_VARIABLE]), { name, os });
  const { env } = forwarding(getsPassphrase ? [...forwarded, PASSPHRASE_VARIABLE] : forwarded);
  if (script && (isSource || kit) && vars.DENO_DIR) env.DENO_DIR = [vars.DENO_DIR];
  const launcher: Server = { transport: "stdio", command: [executable], args: args.map((arg) => text(arg)), env };
  behind.set(launcher, server);
  return launcher;
}

/** The server that a launcher stands for. */
export function serverBehind(launcher: Server): Server | undefined {
  return behind.get(launcher);
}

/** A launcher, as far as its variables go. */
export function forwarding(variables: string[]): StdioServer {
  const env = Object.fromEntries(variables.map((name) => [name, [{ env: name }]]));
  return { transport: "stdio", command: ["agb"], args: [], env };
}

/** Some agents fail a server whose forwarded variable is unset, so one with a default is inherited where it can be. */
export function variablesToForward(layout: ServersLayout | undefined, variables: Variable[]): string[] {
  const isInherited = (name: string): boolean =>
    !layout?.filtersEnv &&
    !layout?.withholds?.some((one) => one.endsWith("*") ? name.startsWith(one.slice(0, -1)) : name === one);
  return variables.filter(({ env, default: fallback }) => fallback === undefined || !isInherited(env.toUpperCase()))
    .map(({ env }) => env);
}

/** Whether a server's relative paths would lead from wherever the agent happens to start the bridge. */
export function lacksFolder({ startsAnywhere }: ServersLayout, server: Server): boolean {
  if (!startsAnywhere || server.transport !== "stdio") return false;
  const paths = server.cwd ? [server.cwd] : [server.command, ...server.args];
  return paths.some(([first]) => typeof first === "string" && RELATIVE_PATH.test(first));
}
