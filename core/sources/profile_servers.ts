// What a profile, its shared list and its overrides together say about a server. Sync and the bridge both ask here.

import type { BridgeOptions } from "../model/bridge.ts";
import { Failure } from "../model/problem.ts";
import type { Server } from "../model/server.ts";
import { declareOptions } from "./bridge_options.ts";
import { problemAt } from "./manifest.ts";
import type { Profile } from "./profile.ts";
import { amendsServer, declareServer } from "./server_fields.ts";
import type { ServerList } from "./server_list.ts";

export interface Declaration {
  server: Server;
  options: BridgeOptions;
  enabled: boolean;
}

/** The declaration of `name` for a target, given the server before overrides. That very value stays if none amends it. */
export function declarationFor(
  profile: Profile,
  list: ServerList | undefined,
  { name, target, server: base }: { name: string; target?: string; server: Server | undefined },
): Declaration | undefined {
  const override = target === undefined ? undefined : profile.serverOverrides.get(target)?.get(name);
  if (!base && !override?.transport) return undefined;
  const declared = profile.servers.get(name) ?? list?.servers.get(name);
  const enabled = override?.enabled ?? declared?.enabled ?? true;
  if (!override || (!enabled && base)) return { server: base!, options: declared?.options ?? {}, enabled };

  const server = amendsServer(override) ? declareServer(override, base, profile.resolvePath) : base!;
  const isProgram = "command" in server;
  const inherited = base && "command" in base === isProgram ? declared?.options : undefined;
  const options = "mistake" in server ? server : declareOptions(override, isProgram, inherited);
  if (!("mistake" in options)) return { server: server as Server, options, enabled };
  const path = ["setup", "profiles", profile.name, "overrides", target!, "mcps", name, options.key];
  throw new Failure(problemAt(profile.manifest, path, options.mistake));
}
