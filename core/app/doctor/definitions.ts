// Every distinct server that something would start: the profile's, the bridge's, a project's and the agents' own.

import { join } from "@std/path";
import { launchesBridge, type UpstreamConfig } from "../../model/bridge.ts";
import { readsBackAs } from "../../model/contract.ts";
import { attempt, Failure } from "../../model/problem.ts";
import type { Server } from "../../model/server.ts";
import { readBridgeConfig } from "../../sources/bridge_config.ts";
import type { Profile } from "../../sources/profile.ts";
import { loadServerList } from "../../sources/server_list.ts";
import { trustedProjects } from "../../store/trust.ts";
import { trustsEntry } from "../../store/trust_prints.ts";
import type { BridgeScope } from "../bridge_config.ts";
import type { Installed } from "./entries.ts";
import { type Finding, finding, type Subject } from "./finding.ts";

export interface Definition {
  upstream: UpstreamConfig;
  /** Empty for a server that only the bridge has. */
  targets: string[];
  file: string;
  /** Where it starts. Only a project's servers start in the project, since `npx` and its like run what they find. */
  folder: string;
  /** How a command line finds it. Missing for an agent's own. */
  scope?: BridgeScope;
  /** It comes from a project's files, and the user has not trusted it. */
  isUntrusted?: boolean;
  mayBeSse?: boolean;
}

/** `hasBridge` adds the servers that belong to no target. */
export function collectDefinitions(subject: Subject, installed: Installed[], hasBridge: boolean): Definition[] {
  const { workspace: { environment }, profile, project } = subject;
  const declared = profile ? declaredIn(subject, profile, hasBridge) : [];
  const byName = Map.groupBy(declared, ({ upstream }) => upstream.name);
  const trusted = trustedServers(subject);
  const own = installed.filter(({ isOff }) => !isOff).flatMap(
    ({ target, name, file, server, scope, mayBeSse }): Definition[] => {
      const isDeclared = ({ upstream, targets }: Definition): boolean =>
        targets[0] === target && readsBackAs(upstream.server, server);
      if (scope === "user" && byName.get(name)?.some(isDeclared)) return [];
      const vouched = trusted.get(name);
      return [{
        upstream: { name, server, enabled: true },
        targets: [target],
        file,
        folder: scope === "user" ? environment.home : project!,
        mayBeSse,
        isUntrusted: scope === "project" && !(vouched && readsBackAs(vouched, server)),
      }];
    },
  );
  return [...declared, ...own];
}

/** The profile's servers that an agent's own switch has turned off. */
export function checkSwitchedOff(definitions: Definition[], installed: Installed[]): Finding[] {
  const declared = new Set(
    definitions.filter(({ scope }) => scope).map(({ targets: [target], upstream }) => `${target}/${upstream.name}`),
  );
  return installed.filter(({ isOff, target, name }) => isOff && declared.has(`${target}/${name}`))
    .map(({ target, name, file: where }) => {
      const message = `server "${name}" is switched off in the agent`;
      const remedy = 'Switch it on there, or set "enabled": false for this target under "overrides".';
      return finding("warn", [target], { code: "switched-off", name, where, message, remedy });
    });
}

function declaredIn({ workspace, targets }: Subject, profile: Profile, hasBridge: boolean): Definition[] {
  const { environment, manifest: path } = workspace;
  function read(sources: Parameters<typeof readBridgeConfig>[2]): Definition[] {
    const { target } = sources;
    const isAmended = (name: string): boolean => profile.serverOverrides.get(target ?? "")?.has(name) === true;
    const isShared = (name: string): boolean => target !== undefined && !profile.servers.has(name) && !isAmended(name);
    return [...readBridgeConfig(environment, path, sources).upstreams.values()]
      .filter(({ enabled, server }) => enabled && !launchesBridge(server))
      .map((upstream) => ({
        upstream,
        targets: target ? [target] : [],
        file: isShared(upstream.name) ? profile.sources!.servers : path,
        folder: environment.home,
        scope: target ? { profile: profile.name, target: isAmended(upstream.name) ? target : undefined } : {},
      }));
  }
  const ofTargets = targets.flatMap(({ name: target }) => {
    const found = attempt(() => read({ profile, target }));
    // The plan reports a shared list that cannot be read.
    return found instanceof Failure ? read({ profile: { ...profile, sources: undefined }, target }) : found;
  });
  return [...ofTargets, ...hasBridge ? read({ manifest: profile.manifest }) : []];
}

function trustedServers({ workspace, project }: Subject): Map<string, Server> {
  const trust = project ? trustedProjects(workspace).get(project) : undefined;
  const list = trust && attempt(() => loadServerList(join(project!, ".mcp.json")));
  const listed = !list || list instanceof Failure ? [] : [...list.servers];
  return new Map(
    listed.flatMap(([name, { entry, server }]) => trustsEntry(trust, name, entry) ? [[name, server]] : []),
  );
}
