import type { Change, Kind, Status } from "../model/plan.ts";
import { attempt, Failure } from "../model/problem.ts";
import { type Board, type Context, isSelected, type Library } from "../plan/board.ts";
import { isUnsupported } from "../plan/gather.ts";
import { oneRowEach, openBoards, planSync } from "../plan/make_plan.ts";
import type { ServerLibrary } from "../plan/servers/library.ts";
import type { SkillLibrary } from "../plan/skills/library.ts";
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
  let [targets, items]: [Inventory["targets"], Listed[]] = [[], []];
  const { plan } = await withProfile(
    session,
    { ...scope, manifest, command: "list", dryRun: true },
    async (context) => {
      targets = context.profile.targets.filter(({ name }) => isSelected(context, name))
        .map(({ name, adapter }) => ({ name, agent: adapter.name }));
      ({ items } = await takeInventory(context));
    },
  );
  const warnings = [...plan.warnings, ...plan.problems.map(({ where, message }) => `${where}: ${message}`)];
  return {
    profile: manifest === onDisk || scope.project ? plan.profile : undefined,
    targets,
    items,
    warnings,
  };
}

/** Plans a sync, and gives its rows along with what the targets have besides, and the libraries as they are now. */
export async function takeInventory(
  context: Context,
): Promise<{ items: Listed[]; servers: ServerLibrary; skills: SkillLibrary }> {
  const boards = openBoards(context, true);
  const present = boards.flatMap((board) => presentOn<unknown>(context, board));
  // Planning changes the items to what they would be after a sync.
  const asItIs = <L extends Library<unknown>>(library: L): L => ({ ...library, items: new Map(library.items) });
  const libraries = { servers: asItIs(boards[0].library), skills: asItIs(boards[1].library) };
  await planSync(context, boards);
  const keyOf = ({ target, kind, name }: { target: string; kind: Kind; name: string }) => `${target}/${kind}/${name}`;
  const items = new Map([...present, ...oneRowEach(context.plan.changes)].map((row) => [keyOf(row), row]));
  return { items: [...items.values()], ...libraries };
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
