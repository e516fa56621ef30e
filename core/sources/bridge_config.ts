import { dirname } from "@std/path";
import { type Environment, expandPath } from "../host/environment.ts";
import { realPath } from "../host/files.ts";
import { type BridgeConfig, launchesBridge, type UpstreamConfig } from "../model/bridge.ts";
import { declareOptions } from "./bridge_options.ts";
import { Findings, type Manifest } from "./manifest.ts";
import type { Profile } from "./profile.ts";
import { declarationFor } from "./profile_servers.ts";
import { declareServer } from "./server_fields.ts";
import { loadServerList } from "./server_list.ts";

/** The bridge's half of the manifest at `path`, with a profile's servers and skills on top. */
export function readBridgeConfig(
  environment: Environment,
  path: string,
  { manifest, profile, target }: { manifest?: Manifest; profile?: Profile; target?: string },
): BridgeConfig {
  const { skills = {}, dynamicTools = {} } = manifest?.data ?? {};
  const resolvePath = (written: string): string => expandPath(environment, realPath(dirname(path)), written);
  const config: BridgeConfig = {
    exists: manifest !== undefined,
    upstreams: new Map(manifest && ownUpstreams(manifest, resolvePath).map((upstream) => [upstream.name, upstream])),
    skills: { enabled: skills.enabled ?? true, directory: resolvePath(skills.directory ?? "skills"), named: new Map() },
    dynamicTools: { mcp: dynamicTools.mcp ?? true, skills: dynamicTools.skills ?? true },
    problems: [],
    files: [path],
  };
  if (profile) addProfile(config, profile, target);
  for (const { name } of [...config.upstreams.values()].filter(({ server }) => launchesBridge(server))) {
    config.upstreams.delete(name);
    config.problems.push({ code: "loop", message: `"${name}" starts the bridge itself, so it is left out` });
  }
  return config;
}

function ownUpstreams(manifest: Manifest, resolvePath: (path: string) => string): UpstreamConfig[] {
  const findings = new Findings(manifest);
  const upstreams = Object.entries(manifest.data.mcpServers ?? {}).flatMap(([name, { type, ...rest }]) => {
    const fields = { ...rest, transport: type === "streamable-http" ? "http" : type ?? "stdio" } as const;
    const server = declareServer(fields, undefined, resolvePath);
    const options = "mistake" in server ? server : declareOptions(fields, fields.transport === "stdio");
    if ("mistake" in options) findings.add(["mcpServers", name, options.key], options.mistake);
    else if (options.secrets && !options.auth) {
      findings.add(["mcpServers", name, "auth"], 'must be { "mode": "secret" } for the server to refer to a secret');
    } else if (!("mistake" in server)) return [{ ...options, name, server, enabled: fields.enabled ?? true }];
    return [];
  });
  findings.throwIfAny();
  return upstreams;
}

function addProfile(config: BridgeConfig, profile: Profile, target?: string): void {
  const list = profile.sources && loadServerList(profile.sources.servers);
  if (list) config.files.push(list.file.path);
  config.problems.push(...list?.invalid.values() ?? []);
  const overridden = profile.serverOverrides.get(target ?? "")?.keys() ?? [];
  for (const name of new Set([...list?.servers.keys() ?? [], ...profile.servers.keys(), ...overridden])) {
    const server = (profile.servers.get(name) ?? list?.servers.get(name))?.server;
    const declared = declarationFor(profile, list, { name, target, server });
    if (declared) {
      config.upstreams.set(name, { ...declared.options, name, server: declared.server, enabled: declared.enabled });
    }
  }
  for (const [name, { path, enabled }] of profile.skills) if (enabled !== false) config.skills.named.set(name, path);
  config.skills.shared = profile.sources?.skills;
}
