// A routed server is installed in agents as `agb serve --server NAME`.

import { dirname, join } from "@std/path";
import { PASSPHRASE_VARIABLE, usesCredentials } from "../../model/bridge.ts";
import type { Program } from "../../model/program.ts";
import { type Server, type Text, text, variablesOf } from "../../model/server.ts";
import type { Profile } from "../../sources/profile.ts";
import type { Declaration } from "../../sources/profile_servers.ts";
import type { Workspace } from "../../store/workspace.ts";

export interface Installation {
  workspace: Workspace;
  program: Program;
}

/** It relies on neither PATH nor the agent's environment, apart from the variables that the server refers to. */
export function launcherFor(
  { workspace, program: { executable, script } }: Installation,
  profile: Profile,
  { name, target, server, options }: Declaration & { name: string; target: string },
): Server {
  const { environment: { home, vars, folderVars }, manifest, kit } = workspace;
  const isSource = script?.endsWith(".ts");
  const config = isSource ? ["--config", join(dirname(script!), "deno.json")] : ["--no-config", "--no-lock"];
  const args = [
    ...script ? ["run", "-A", "--quiet", ...config, script] : [],
    ...["serve", "--server", name, "--config", manifest, "--profile", profile.name],
    ...profile.serverOverrides.get(target)?.has(name) ? ["--target", target] : [],
    ...folderVars === vars ? [] : ["--home", home],
  ];

  // Some agents fail a server whose forwarded variable is unset. Those that pass their whole environment on need not
  // name a variable which may be.
  const filtersEnv = profile.targets.find(({ name }) => name === target)?.layout.servers?.filtersEnv;
  const forwarded = [
    ...variablesOf(server).filter((variable) => filtersEnv || variable.default === undefined).map(({ env }) => env),
    ...filtersEnv && usesCredentials(options) ? [PASSPHRASE_VARIABLE] : [],
  ];
  const env: Record<string, Text> = Object.fromEntries(forwarded.map((name) => [name, [{ env: name }]]));
  if (script && (isSource || kit) && vars.DENO_DIR) env.DENO_DIR = [vars.DENO_DIR];
  return { transport: "stdio", command: [executable], args: args.map((arg) => text(arg)), env };
}
