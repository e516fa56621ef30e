import type { BridgeConfig, UpstreamConfig } from "../model/bridge.ts";
import { Failure } from "../model/problem.ts";
import { readBridgeConfig } from "../sources/bridge_config.ts";
import { loadManifest, requireManifest } from "../sources/manifest.ts";
import { pickProfile, profilesOf, resolveProfile } from "../sources/profile.ts";
import { listedTarget, openTargets, type Session } from "./session.ts";

export interface BridgeScope {
  /** Adds this profile's servers and skills. */
  profile?: string;
  /** Applies this target's overrides to them. */
  target?: string;
}

/** Reads what the bridge serves. It throws a `Failure` if the files are invalid. */
export async function loadBridgeConfig(session: Session, scope: BridgeScope = {}): Promise<BridgeConfig> {
  const { environment, manifest: path } = session.workspace;
  if (scope.profile === undefined) return readBridgeConfig(environment, path, { manifest: loadManifest(path) });
  const manifest = requireManifest(path);
  const targets = await openTargets(session, manifest);
  const profile = resolveProfile(environment, manifest, targets, pickProfile(manifest, scope.profile));
  return readBridgeConfig(environment, path, {
    manifest,
    profile,
    target: scope.target && listedTarget(profile, scope.target),
  });
}

/** One server by name: from the given profile, else from the bridge's own list, else from the first profile that has it. */
export async function findUpstream(
  session: Session,
  name: string,
  scope: BridgeScope = {},
): Promise<{ upstream: UpstreamConfig; config: BridgeConfig }> {
  const manifest = requireManifest(session.workspace.manifest);
  const names = new Set<string>();
  for (
    const profile of scope.profile === undefined ? [undefined, ...Object.keys(profilesOf(manifest))] : [scope.profile]
  ) {
    const config = await loadBridgeConfig(session, { ...scope, profile });
    const upstream = config.upstreams.get(name);
    if (upstream) return { upstream, config };
    const problem = config.problems.find(({ message }) =>
      message.includes(`.${name} `) || message.startsWith(`"${name}"`)
    );
    if (problem) throw new Failure(problem);
    for (const known of config.upstreams.keys()) names.add(known);
  }
  const remedy = `Servers: ${[...names].join(", ") || "none"}`;
  throw new Failure({ code: "not-found", where: manifest.path, message: `it has no server called "${name}"`, remedy });
}
