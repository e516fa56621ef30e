import { type Environment, expandPath } from "../host/environment.ts";
import { isInside, realPath, statOf } from "../host/files.ts";
import type { Adapter, Layout } from "../model/adapter.ts";
import { valueAt } from "../model/json.ts";
import { dirname } from "../model/paths.ts";
import { attempt, Failure, type Problem } from "../model/problem.ts";
import type { BrokenTarget, Plugin, Target } from "../model/target.ts";
import { Findings, type Manifest } from "./manifest.ts";

/** Every target by name: each adapter's default one, unless an account takes its name, and the accounts. */
export type Targets = Map<string, Target | BrokenTarget>;

export function defaultTarget(environment: Environment, adapter: Adapter, name = adapter.target ?? adapter.id): Target {
  return { name, adapter, layout: locate(environment, adapter) };
}

export function locate(
  environment: Environment,
  adapter: Adapter,
  at: { home?: string; project?: string } = {},
): Layout {
  return adapter.locate({ userHome: environment.home, env: environment.folderVars, os: environment.os, ...at });
}

/** The agent ids, and the names of targets that are no account, which a manifest mentions. */
export function agentsNamedIn({ data: { accounts = {}, setup } }: Manifest): string[] {
  const targets = Object.values(setup?.profiles ?? {}).flatMap((
    { targets, overrides = {}, memory },
  ) => [...targets, ...Object.keys(overrides), ...memory?.share ?? []]);
  return [
    ...[...targets, ...Object.keys(setup?.destinations ?? {})].filter((name) => !Object.hasOwn(accounts, name)),
    ...Object.values(accounts).map(({ agent }) => agent),
  ].map((name) => name.toLowerCase());
}

export interface Agents {
  adapters: readonly Adapter[];
  plugins: Plugin[];
  /** In a kit, an agent's further files are not looked at unless they are in the kit too. */
  kit?: string;
}

export function resolveTargets(environment: Environment, agents: Agents, manifest?: Manifest): Targets {
  const { plugins, kit } = agents;
  const adapters = [...agents.adapters, ...plugins.flatMap((plugin) => "adapter" in plugin ? plugin.adapter : [])];
  const targets: Targets = new Map();
  function add(name: string, adapter: Adapter, home?: string): void {
    const layout = attempt(() => locate(environment, adapter, { home }));
    if (layout instanceof Failure) targets.set(name, { name, problem: layout.problems[0] });
    else targets.set(name, { name, adapter, home, layout: kit && home ? confine(layout, kit) : layout });
  }
  for (const plugin of plugins) {
    if ("problem" in plugin) targets.set(plugin.id, { name: plugin.id, problem: plugin.problem });
  }
  for (const adapter of adapters) {
    const name = adapter.target ?? adapter.id;
    // A plugin's `locate` may fail, which has to be known now.
    if (agents.adapters.includes(adapter)) targets.set(name, locatedOnDemand(environment, adapter));
    else add(name, adapter);
  }
  if (!manifest) return targets;

  const findings = new Findings(manifest);
  const pathOf = (path: string): string => expandPath(environment, realPath(dirname(manifest.path)), path);
  for (const [name, account] of Object.entries(manifest.data.accounts ?? {})) {
    const adapter = adapters.find(({ id }) => id === account.agent.toLowerCase());
    const written = account.home ?? account.codexHome;
    const home = written && pathOf(written);
    const broken = plugins.find(({ id }) => id === account.agent.toLowerCase());
    if (!adapter && broken && "problem" in broken) targets.set(name, { name, problem: broken.problem });
    else if (!adapter) {
      findings.add(
        ["accounts", name, "agent"],
        "is not a known agent",
        `Agents: ${adapters.map((a) => a.id).join(", ")}`,
      );
    } else if (account.codexHome && (account.home || adapter.launch?.homeEnv !== "CODEX_HOME")) {
      findings.add(["accounts", name, "codexHome"], 'is only for a Codex account without "home"', 'Use "home".');
    } else add(name, adapter, home);
  }
  findings.throwIfAny();

  for (
    const [name, { mcpConfig, skillsDir, instructions }] of Object.entries(manifest.data.setup?.destinations ?? {})
  ) {
    const target = findTarget(targets, name);
    if (!target) findings.add(["setup", "destinations", name], "is not a known target", listTargets(targets));
    if (!target || "problem" in target) continue;
    const { layout } = target;
    if (mcpConfig && layout.servers) layout.servers = { ...layout.servers, files: [pathOf(mcpConfig)], alsoReads: [] };
    if (skillsDir) layout.skills = { ...layout.skills, dir: pathOf(skillsDir) };
    if (instructions) layout.instructions = pathOf(instructions);
  }
  findings.throwIfAny();
  return targets;
}

/** Most commands use few of the default targets, and `agb run` lists them twice. */
function locatedOnDemand(environment: Environment, adapter: Adapter): Target {
  let layout: Layout | undefined;
  return {
    name: adapter.target ?? adapter.id,
    adapter,
    get layout(): Layout {
      return layout ??= locate(environment, adapter);
    },
  };
}

function confine({ servers, skills, ...rest }: Layout, kit: string): Layout {
  const inKit = (paths: string[] = []): string[] => paths.filter((path) => isInside(kit, path));
  return {
    ...rest,
    servers: servers && { ...servers, alsoReads: inKit(servers.alsoReads) },
    skills: skills && { ...skills, alsoReads: inKit(skills.alsoReads) },
  };
}

/** A target by its name, in any letter case where that is not ambiguous. */
export function findTarget(targets: Targets, name: string): Target | BrokenTarget | undefined {
  if (targets.has(name)) return targets.get(name);
  const alike = [...targets.values()].filter((target) => target.name.toLowerCase() === name.toLowerCase());
  return alike.length === 1 ? alike[0] : undefined;
}

export function listTargets(targets: Targets): string {
  return `Targets: ${[...targets.keys()].join(", ")}. For more agents: agb plugin list`;
}

export function isUsable(target: Target | BrokenTarget): target is Target {
  return !("problem" in target);
}

export function isInstalled({ layout }: Target): boolean {
  return [layout.home, ...layout.servers?.files ?? []].some((path) => path && statOf(path));
}

/** The variables that point an agent at a home which no target has. */
export function strayHomes(environment: Environment, used: Target[], all: Targets): Problem[] {
  const isHome = (path: string): boolean =>
    [...all.values()].filter(isUsable).some(({ home, layout }) =>
      [home, layout.home].some((own) => own && realPath(own) === path)
    );
  return [...new Set(used.map(({ adapter }) => adapter))].flatMap(({ id, name, launch }) => {
    const value = launch?.homeEnv && valueAt(environment.folderVars, [launch.homeEnv]) as string | undefined;
    if (!value || isHome(realPath(expandPath(environment, environment.cwd, value)))) return [];
    const account = `"accounts": { "NAME": { "agent": "${id}", "home": ${JSON.stringify(value)} } }`;
    const message = `${launch?.homeEnv} is set but matches no account, so that ${name} home is not synced`;
    return { code: "stray-home", message, remedy: `Add it: ${account}` };
  });
}
