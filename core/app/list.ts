import type { Change, Kind, Status } from "../model/plan.ts";
import { attempt, Failure } from "../model/problem.ts";
import { type Board, type Context, isSelected } from "../plan/board.ts";
import { isUnsupported } from "../plan/gather.ts";
import { instructionsBoard } from "../plan/instructions.ts";
import { planSync } from "../plan/make_plan.ts";
import { serverBoard } from "../plan/servers/board.ts";
import { skillBoard } from "../plan/skills/board.ts";
import { loadManifest } from "../sources/manifest.ts";
import { manifestOrDefault } from "./init.ts";
import { type Scope, type Session, withProfile } from "./session.ts";

export type Listed = Omit<Change, "status"> & { status: Status | "unmanaged" };

export interface Inventory {
  profile?: string;
  targets: { name: string; agent: string }[];
  items: Listed[];
  warnings: string[];
}

/** What every target has, whether agb manages it or not. It needs no manifest, and writes nothing. */
export async function list(session: Session, scope: Scope = {}): Promise<Inventory> {
  const onDisk = scope.project ? undefined : loadManifest(session.workspace.manifest);
  const manifest = await manifestOrDefault(session, onDisk);
  let [targets, present]: [Inventory["targets"], Listed[]] = [[], []];
  const { plan } = await withProfile(
    session,
    { ...scope, manifest, command: "list", dryRun: true },
    async (context) => {
      targets = context.profile.targets.filter(({ name }) => isSelected(context, name))
        .map(({ name, adapter }) => ({ name, agent: adapter.name }));
      present = [
        ...presentOn(context, serverBoard(context)),
        ...presentOn(context, skillBoard(context)),
        ...presentOn(context, instructionsBoard(context)),
      ];
      context.plan.steps.length = 0;
      await planSync(context);
    },
  );
  const keyOf = ({ target, kind, name }: { target: string; kind: Kind; name: string }) => `${target}/${kind}/${name}`;
  const items = new Map<string, Listed>([...present, ...plan.changes].map((row) => [keyOf(row), row]));
  const warnings = [...plan.warnings, ...plan.problems.map(({ where, message }) => `${where}: ${message}`)];
  return {
    profile: manifest === onDisk || scope.project ? plan.profile : undefined,
    targets,
    items: [...items.values()],
    warnings,
  };
}

function presentOn<V>(context: Context, { library: { kind }, places }: Board<V>): Listed[] {
  return places.flatMap((place) => {
    if (place.problem) context.plan.warnings.push(`${place.problem.where}: ${place.problem.message}`);
    const isItem = (name: string): boolean => {
      if (kind !== "skill" || context.ledger.slots(place.key)[name]?.base) return true;
      const value = attempt(() => place.read(name));
      return !(value instanceof Failure) && !isUnsupported(value);
    };
    const names = [...place.names].filter(isItem);
    return place.targets.filter(({ name }) => isSelected(context, name)).flatMap(({ name: target }) =>
      names.map((name): Listed => ({ target, kind, name, status: "unmanaged", path: place.pathOf(name) }))
    );
  });
}
