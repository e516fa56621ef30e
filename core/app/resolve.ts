import type { Change } from "../model/plan.ts";
import { Failure } from "../model/problem.ts";
import type { Board, Context, Request } from "../plan/board.ts";
import { refuseCredential } from "../plan/credentials_in_files.ts";
import { OFF } from "../plan/decide.ts";
import { isUnsupported } from "../plan/gather.ts";
import { instructionsBoard } from "../plan/instructions.ts";
import { planSync } from "../plan/make_plan.ts";
import { planMemory } from "../plan/memory/mod.ts";
import { reconcile } from "../plan/reconcile.ts";
import { serverBoard } from "../plan/servers/board.ts";
import { skillBoard } from "../plan/skills/board.ts";
import { planHidden } from "../plan/skills/hidden.ts";
import { Ledger } from "../store/ledger.ts";
import { matcherFor } from "./item_name.ts";
import { listedTarget, openContext, type Session, withProfile } from "./session.ts";
import type { Outcome } from "./transact.ts";
import { type Shareable, withVariables } from "./variables.ts";

export interface ResolveOptions {
  name: string;
  /** A target's name, or "library". */
  keep: string;
  profile?: string;
  project?: string;
  allowLiteral?: boolean;
  dryRun?: boolean;
}

/** Settles one item's conflict. The side that loses is set aside. */
export function resolve(session: Session, options: ResolveOptions): Promise<Outcome> {
  // With `prune`, an edited orphan shows its conflict too. Only the named item is acted on.
  const scope = { profile: options.profile, project: options.project, prune: true };
  return withProfile(
    session,
    { ...scope, command: "resolve", dryRun: options.dryRun, skipConflicts: true },
    async (context) => {
      const survey = await openContext(session, scope, new Ledger(session.workspace));
      await planSync(survey);
      const { kind, name, path } = findDispute(survey.plan.changes, options.name);
      const isAccount = context.profile.memory?.accounts.some((account) => account.name === options.keep);
      const keep = options.keep === "library" || isAccount ? options.keep : listedTarget(context.profile, options.keep);

      const choice = { name, keep, allowLiteral: options.allowLiteral };
      if (kind === "memory") planMemory(context, { name, keep });
      else if (kind === "skill") {
        const board = skillBoard(context);
        const isSwitch = !board.places.some((place) => place.pathOf(name) === path);
        if (!isSwitch) settle(context, board, choice);
        else if (keep === "library") planHidden(context, board.library, name);
        else {
          const remedy = 'To keep it, take "hidden" out of the override.';
          throw new Failure({ code: "switch", where: path, message: `"${name}" has another setting there`, remedy });
        }
      } else if (kind === "instructions") settle(context, instructionsBoard(context), choice);
      else {
        const board = serverBoard(context);
        settle(context, board, choice, (value) => withVariables(context, board.library, name, value));
      }
    },
  );
}

function findDispute(changes: Change[], written: string): Change {
  const disputed = changes.filter(({ status }) => status === "conflict" || status === "held");
  const found = new Map(disputed.filter(matcherFor(written)).map((item) => [`${item.kind}/${item.name}`, item]));
  if (found.size === 1) return [...found.values()][0];
  if (found.size > 1) {
    const remedy = `Name one of: ${[...found.keys()].join(", ")}`;
    throw new Failure({ code: "ambiguous", message: `several conflicts are called "${written}"`, remedy });
  }
  const names = [...new Set(disputed.map(({ name }) => name))];
  const remedy = names.length > 0 ? `In conflict: ${names.join(", ")}` : "Nothing is in conflict. See: agb plan";
  throw new Failure({ code: "no-conflict", message: `there is no conflict over "${written}"`, remedy });
}

function settle<V>(
  context: Context,
  board: Board<V>,
  { name, keep, allowLiteral }: ResolveOptions,
  withoutLiterals?: (value: V) => Shareable<V>,
): void {
  const request: Request<V> = { force: true };
  if (keep !== "library") {
    const { library } = board;
    const place = board.places.find(({ targets, names }) => names.has(name) && targets.some((t) => t.name === keep));
    if (!place) {
      const remedy = "Name a target that has it, or: --keep library";
      throw new Failure({ code: "nothing-to-keep", message: `${keep} has no readable "${name}" to keep`, remedy });
    }
    const wish = library.forTarget(name, keep, library.items.get(name)?.value);
    const record = context.ledger.slots(place.key)[name];
    const isUnwanted = wish === OFF || (wish === undefined && record?.base !== undefined && !record.shared);
    const found = isUnwanted ? undefined : place.read(name);
    if (isUnsupported(found)) {
      const message = `${keep}'s "${name}" cannot be given to other agents: ${found.unsupported}`;
      throw new Failure({ code: "unshareable", message, remedy: `Switch it off for ${keep} under "overrides".` });
    }
    if (found && !allowLiteral) refuseCredential(name, library.credentialIn?.(found, library.items.get(name)?.value));
    const prepared = found && (!allowLiteral && withoutLiterals?.(found) || { value: found, awaits: [] });
    Object.assign(request, { value: prepared?.value, from: keep, agreed: new Map([[place, prepared?.awaits ?? []]]) });
  }
  reconcile(board, context, new Map([[name, request]]));
}
