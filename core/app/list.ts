import { join } from "@std/path";
import type { Change, Kind, Status } from "../model/plan.ts";
import { attempt, Failure } from "../model/problem.ts";
import type { Target } from "../model/target.ts";
import { type Board, type Context, isSelected, type Library } from "../plan/board.ts";
import { isUnsupported } from "../plan/gather.ts";
import { instructionsBoard } from "../plan/instructions.ts";
import { oneRowEach, openBoards, planSync } from "../plan/make_plan.ts";
import { serverBoard } from "../plan/servers/board.ts";
import type { ServerLibrary } from "../plan/servers/library.ts";
import { type SkillLibrary, skillLibrary } from "../plan/skills/library.ts";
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

interface Stock {
  items: Listed[];
  servers: ServerLibrary;
  skills: SkillLibrary;
}

export interface ListOptions extends Scope {
  serversOnly?: boolean;
}

/** What every target has, whether agb manages it or not. It needs no manifest, and writes nothing. */
export async function list(session: Session, options: ListOptions = {}): Promise<Inventory> {
  const onDisk = options.project ? undefined : loadManifest(session.workspace.manifest);
  const manifest = await manifestOrDefault(session, onDisk);
  let [targets, items]: [Inventory["targets"], Listed[]] = [[], []];
  const { plan } = await withProfile(
    session,
    { ...options, manifest, command: "list", dryRun: true },
    async (context) => {
      const selected = context.profile.targets.filter(({ name }) => isSelected(context, name));
      targets = selected.map(({ name, adapter }) => ({ name, agent: adapter.name }));
      const inventory = await (options.serversOnly ? takeServerInventory(context) : takeInventory(context));
      const direct = options.project ? selected.flatMap((target) => readDirectly(context, target, inventory)) : [];
      items = [...inventory.items, ...direct].filter(({ kind }) => !options.serversOnly || kind === "mcp");
    },
  );
  const warnings = [...plan.warnings, ...plan.problems.map(({ where, message }) => `${where}: ${message}`)];
  return { profile: manifest === onDisk || options.project ? plan.profile : undefined, targets, items, warnings };
}

/** The rows of a project's agent for what it reads from the project's own files, and so is not given by a sync. */
function readDirectly({ profile }: Context, { name: target, layout }: Target, { servers, skills }: Stock): Listed[] {
  const rows = ({ kind, items }: Library<unknown>, pathOf: (name: string) => string): Listed[] =>
    [...items.keys()].map((name) => ({ target, kind, name, status: "equivalent", path: pathOf(name) }));
  return [
    ...layout.servers ? [] : rows(servers, () => profile.sources!.servers),
    ...layout.skills ? [] : rows(skills, (name) => join(profile.sources!.skills, name)),
  ];
}

/** Reads no skill and no memory, either of which may be thousands of files. */
function takeServerInventory(context: Context): Promise<Stock> {
  const profile = { ...context.profile, skills: new Map(), skillOverrides: new Map(), memory: undefined };
  const noSkills = { library: skillLibrary(context.workspace, { ...profile, sources: undefined }), places: [] };
  return takeInventory({ ...context, profile }, [serverBoard(context), noSkills, instructionsBoard(context, false)]);
}

/** Plans a sync, and gives its rows along with what the targets have besides, and the libraries as they are now. */
export async function takeInventory(
  context: Context,
  boards: ReturnType<typeof openBoards> = openBoards(context, true),
): Promise<Stock> {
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
