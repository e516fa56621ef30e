import { atOneMoment, statOf } from "../host/files.ts";
import { type Change, isPending, type Kind, type Status } from "../model/plan.ts";
import { describeProblem } from "../model/problem.ts";
import { type Board, type Context, isSelected, warn } from "./board.ts";
import { INSTRUCTIONS, instructionsBoard, type Prose } from "./instructions.ts";
import type { ServerLibrary } from "./servers/library.ts";
import { reconcile } from "./reconcile.ts";
import { type ServerBoard, serverBoard } from "./servers/board.ts";
import { type SkillBoard, skillBoard } from "./skills/board.ts";
import { isPlainSkill } from "./skills/plain_skill.ts";

type Boards = [ServerBoard, SkillBoard, Board<Prose>];

export function openBoards(context: Context, looksEverywhere = !!context.profile.shared): Boards {
  return [serverBoard(context), skillBoard(context, looksEverywhere), instructionsBoard(context, looksEverywhere)];
}

/** Plans a sync of the whole profile into `context.plan`, and returns its servers. */
export async function planSync(context: Context, opened?: Boards): Promise<ServerLibrary> {
  const { profile, plan } = context;
  if (profile.shared && !statOf(profile.shared)) {
    warn(context, `The shared folder ${profile.shared} does not exist, so nothing is shared. To make it: agb init`);
  }
  const boards = atOneMoment(() => {
    const boards = opened ?? openBoards(context);
    reconcile(boards[0], context);
    reconcile(boards[1], context);
    reconcile(boards[2], context);
    return boards;
  });
  const [servers, skills, instructions] = boards;
  if (hasSwitches(context)) (await import("./skills/hidden.ts")).planHidden(context, skills.library);
  const isMoving = context.workspace.kit && !profile.project &&
    (await import("./memory/moved_kit.ts")).followMovedKit(context);
  if (profile.memory && !isMoving) (await import("./memory/mod.ts")).planMemory(context);

  for (const { name: target, problem } of profile.broken.filter(({ name }) => isSelected(context, name))) {
    const row = { target, status: "conflict", path: problem.where ?? "", reason: describeProblem(problem) } as const;
    const rows = [servers, skills, instructions].flatMap(({ library: { kind, items } }) =>
      [...items.keys()].map((name) => ({ ...row, kind, name }))
    );
    if (rows.length > 0) plan.changes.push(...rows);
    else plan.problems.push(problem);
  }
  for (const { name: target, layout, adapter } of profile.targets.filter(({ name }) => isSelected(context, name))) {
    for (const [{ library }, place] of [[servers, layout.servers], [skills, layout.skills]] as const) {
      if (place || library.items.size === 0 || profile.project) continue;
      const reason = `${adapter.name} has no place for ${library.kind === "mcp" ? "servers" : "skills"}`;
      warn(context, `${target}: ${reason}.`);
      for (const name of library.items.keys()) {
        plan.changes.push({ target, kind: library.kind, name, status: "unsupported", path: "", reason });
      }
    }
  }

  await warnOfWhatWillNotLoad(context, boards);
  return servers.library;
}

/** Checks what is about to arrive in an agent. The doctor checks what is already there. */
async function warnOfWhatWillNotLoad(context: Context, [, skills, instructions]: Boards): Promise<void> {
  const arriving = Map.groupBy(
    context.plan.changes.filter((row) => isPending(row) && row.status !== "remove"),
    (row) => row.kind,
  );
  const bySource = Map.groupBy(arriving.get("skill") ?? [], ({ name, target }) => {
    const skill = skills.library.forTarget(name, target, skills.library.items.get(name)?.value);
    return typeof skill === "object" ? skill.from : undefined;
  });
  const doubtful = [...bySource].flatMap(([folder, rows]) => folder && !isPlainSkill(folder) ? rows : []);
  if (doubtful.length > 0) {
    (await import("./skills/front_matter.ts")).warnOfFrontMatter(context, skills.library, doubtful);
  }
  const readers = arriving.get("instructions")?.map(({ target }) => target);
  const text = instructions.library.items.get(INSTRUCTIONS)?.value.text ?? "";
  if (readers) (await import("./instruction_rules.ts")).warnOfUnloadedInstructions(context, readers, text);
}

function hasSwitches({ profile, ledger }: Context): boolean {
  return [...profile.skillOverrides.values()].some((overrides) =>
    [...overrides.values()].some(({ hidden }) => hidden)
  ) ||
    ledger.placeKeys().some((key) => ledger.facts(key).kind === "switch" && Object.keys(ledger.slots(key)).length > 0);
}

const BY_WEIGHT: Status[] = ["conflict", "pull", "update", "add", "remove", "held"];

/** Leaves one row for each item and target: where an agent reads several places, the one that matters most. */
export function oneRowEach(changes: Change[]): Change[] {
  const weight = ({ status }: Change): number =>
    BY_WEIGHT.includes(status) ? BY_WEIGHT.indexOf(status) : BY_WEIGHT.length + Number(status === "orphaned");
  const byTarget = new Map<string, Map<Kind, Map<string, Change>>>();
  changes.forEach((change) => {
    const { target, kind, name } = change;
    if (!byTarget.has(target)) byTarget.set(target, new Map());
    const byKind = byTarget.get(target)!;
    if (!byKind.has(kind)) byKind.set(kind, new Map());
    const rows = byKind.get(kind)!;
    const other = rows.get(name);
    if (!other || weight(change) < weight(other)) rows.set(name, change);
  });
  const kept: Change[] = [];
  byTarget.forEach((byKind) => byKind.forEach((rows) => rows.forEach((row) => kept.push(row))));
  return kept;
}
