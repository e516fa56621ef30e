import { dirname } from "@std/path";
import { type Environment, expandPath } from "../host/environment.ts";
import { realPath, statOf } from "../host/files.ts";
import type { Adapter, Layout } from "../model/adapter.ts";
import { valueAt } from "../model/json.ts";
import type { BrokenTarget, Target } from "../model/target.ts";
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

export function resolveTargets(environment: Environment, adapters: readonly Adapter[], manifest?: Manifest): Targets {
  const targets: Targets = new Map();
  for (const target of adapters.map((adapter) => defaultTarget(environment, adapter))) targets.set(target.name, target);
  if (!manifest) return targets;

  const findings = new Findings(manifest);
  const pathOf = (path: string): string => expandPath(environment, realPath(dirname(manifest.path)), path);
  for (const [name, account] of Object.entries(manifest.data.accounts ?? {})) {
    const adapter = adapters.find(({ id }) => id === account.agent.toLowerCase());
    const written = account.home ?? account.codexHome;
    const home = written && pathOf(written);
    if (!adapter) {
      findings.add(
        ["accounts", name, "agent"],
        "is not a known agent",
        `Agents: ${adapters.map((a) => a.id).join(", ")}`,
      );
    } else if (account.codexHome && (account.home || adapter.launch?.homeEnv !== "CODEX_HOME")) {
      findings.add(["accounts", name, "codexHome"], 'is only for a Codex account without "home"', 'Use "home".');
    } else targets.set(name, { name, adapter, home, layout: locate(environment, adapter, { home }) });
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

/** A target by its name, in any letter case where that is not ambiguous. */
export function findTarget(targets: Targets, name: string): Target | BrokenTarget | undefined {
  if (targets.has(name)) return targets.get(name);
  const alike = [...targets.values()].filter((target) => target.name.toLowerCase() === name.toLowerCase());
  return alike.length === 1 ? alike[0] : undefined;
}

export function listTargets(targets: Targets): string {
  return `Targets: ${[...targets.keys()].join(", ")}`;
}

export function isUsable(target: Target | BrokenTarget): target is Target {
  return !("problem" in target);
}

export function isInstalled({ layout }: Target): boolean {
  return [layout.home, ...layout.servers?.files ?? []].some((path) => path && statOf(path));
}

/** Warns of a variable that points an agent at a home which no target has. */
export function strayHomeWarnings(environment: Environment, used: Target[], all: Targets): string[] {
  const homes = new Set([...all.values()].filter(isUsable).map(({ layout }) => layout.home && realPath(layout.home)));
  const warnings = used.flatMap(({ adapter: { id, name, launch } }) => {
    const value = launch?.homeEnv && valueAt(environment.folderVars, [launch.homeEnv]) as string | undefined;
    if (!value || homes.has(realPath(expandPath(environment, environment.cwd, value)))) return [];
    const account = `"accounts": { "NAME": { "agent": "${id}", "home": ${JSON.stringify(value)} } }`;
    return `${launch?.homeEnv} is set but matches no account, so that ${name} home is not synced. Add it: ${account}`;
  });
  return [...new Set(warnings)];
}
