import type { Adapter, ShippedPlugins } from "../model/adapter.ts";
import type { Program } from "../model/program.ts";
import { emptyPlan } from "../model/plan.ts";
import { attempt, Failure } from "../model/problem.ts";
import type { Context } from "../plan/board.ts";
import { oneRowEach } from "../plan/make_plan.ts";
import { type Manifest, requireManifest } from "../sources/manifest.ts";
import { pickProfile, type Profile, profilesOf, resolveProfile } from "../sources/profile.ts";
import {
  agentsNamedIn,
  defaultTarget,
  findTarget,
  isUsable,
  resolveTargets,
  strayHomes,
  type Targets,
} from "../sources/targets.ts";
import type { Ledger } from "../store/ledger.ts";
import { toPortable, type Workspace } from "../store/workspace.ts";
import { findProject, PROJECT_PREFIX, projectProfile } from "../sources/project.ts";
import { type Outcome, type RunOptions, transact } from "./transact.ts";

/** What every use case starts from. */
export interface Session {
  workspace: Workspace;
  adapters: readonly Adapter[];
  shipped: ShippedPlugins;
  program: Program;
}

export interface Scope {
  profile?: string;
  /** A project's folder, in place of a profile. */
  project?: string;
  targets?: string[];
  prune?: boolean;
  /** Stands in for the manifest on disk. */
  manifest?: Manifest;
}

/** Every target, with the plugins loaded that the manifest names or whose entries agb still owns. */
export async function openTargets(session: Session, manifest?: Manifest, alsoWanted: string[] = []): Promise<Targets> {
  const { workspace, adapters, shipped } = session;
  const builtIn = new Set(adapters.flatMap(({ id, target }) => [id, target]));
  const wanted = [...manifest ? agentsNamedIn(manifest) : [], ...alsoWanted].filter((name) => !builtIn.has(name));
  const plugins = wanted.length === 0
    ? []
    : await (await import("../sources/plugins.ts")).loadPlugins({ dir: workspace.dir, adapters, shipped }, wanted);
  return resolveTargets(workspace.environment, { adapters, plugins, kit: workspace.kit }, manifest);
}

export function openProject({ workspace, adapters }: Session, written: string): Profile {
  const dir = findProject(workspace.environment, written);
  return projectProfile(workspace.environment, adapters, dir, toPortable(workspace, dir));
}

/** Reads the manifest, and gets ready to plan one of its profiles, or a project. */
export async function openContext(
  session: Session,
  scope: Scope,
  ledger: Ledger,
  failedLinks: ReadonlySet<string> = new Set(),
): Promise<Context> {
  const { workspace } = session;
  const { environment } = workspace;
  const manifest = scope.project ? undefined : scope.manifest ?? requireManifest(workspace.manifest);
  const owned = manifest ? ledger.placeKeys().flatMap((key) => ledger.facts(key).agent ?? []) : [];
  const targets = await openTargets(session, manifest, owned);
  const profile = manifest
    ? resolveProfile(environment, manifest, targets, pickProfile(manifest, scope.profile))
    : openProject(session, scope.project!);
  const plan = emptyPlan(profile.name);
  const strays = manifest && !workspace.kit ? strayHomes(environment, profile.targets, targets) : [];
  for (const { message, remedy } of strays) plan.warnings.push(`${message}. ${remedy}`);

  const candidates = manifest
    ? Object.keys(manifest.data.accounts ?? {}).map((name) => targets.get(name)!)
    : profile.targets;
  const layered = candidates.filter(isUsable).filter(({ adapter, layout }) =>
    layout.servers?.beneath && profile.targets.some((target) => target.adapter === adapter)
  );
  const others = new Map<string, Profile | null>();
  return {
    workspace,
    program: session.program,
    ledger,
    profile,
    plan,
    strays,
    failedLinks,
    prune: scope.prune === true,
    guards: profile.project ? await import("../plan/project.ts") : undefined,
    keepApart: layered.length > 0
      ? (await import("../plan/servers/layers/mod.ts")).keepApart.bind(null, layered)
      : undefined,
    selected: scope.targets?.length ? new Set(scope.targets.map((name) => listedTarget(profile, name))) : undefined,
    otherProfile(name) {
      if (!manifest || name.startsWith(PROJECT_PREFIX)) return null;
      if (!others.has(name) && Object.hasOwn(profilesOf(manifest), name)) {
        const other = attempt(() => resolveProfile(environment, manifest, targets, name));
        others.set(name, other instanceof Failure ? null : other);
      }
      return others.get(name);
    },
    formerTarget(agent) {
      const known = [...targets.values()].filter(isUsable).map(({ adapter }) => adapter);
      const adapter = [...session.adapters, ...known].find(({ id }) => id === agent);
      const target = adapter && attempt(() => defaultTarget(environment, adapter));
      return target instanceof Failure ? undefined : target;
    },
  };
}

/** The name of one of the profile's targets, as the profile spells it. */
export function listedTarget(profile: Profile, name: string): string {
  const listed: Targets = new Map([...profile.targets, ...profile.broken].map((target) => [target.name, target]));
  const target = findTarget(listed, name);
  if (target) return target.name;
  const message = `profile "${profile.name}" has no target "${name}"`;
  throw new Failure({ code: "no-target", message, remedy: `Its targets: ${[...listed.keys()].join(", ")}` });
}

/** Runs one transaction on a profile. `fill` plans it, and may be called again if files change meanwhile. */
export function withProfile(
  session: Session,
  options: Scope & RunOptions,
  fill: (context: Context) => unknown,
): Promise<Outcome> {
  return transact(session.workspace, options, async (ledger, failedLinks) => {
    const context = await openContext(session, options, ledger, failedLinks);
    await fill(context);
    context.guards?.finishProject(context);
    context.plan.changes = oneRowEach(context.plan.changes);
    return context.plan;
  });
}
