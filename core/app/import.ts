// Moving what the agents already have into the shared folder.

import { joinDocuments } from "../formats/prose.ts";
import { toDialect } from "../model/claude_dialect.ts";
import type { Kind } from "../model/plan.ts";
import { Failure } from "../model/problem.ts";
import { suspectsOf } from "../model/secrets.ts";
import type { Server } from "../model/server.ts";
import { type Board, type Context, type Place, type Request, warn } from "../plan/board.ts";
import { heldFor } from "../plan/credentials_in_files.ts";
import { nameOf } from "../plan/gather.ts";
import { instructionsBoard } from "../plan/instructions.ts";
import { reconcile } from "../plan/reconcile.ts";
import { serverBoard } from "../plan/servers/board.ts";
import { noSharedFolder } from "../plan/servers/library.ts";
import { skillBoard } from "../plan/skills/board.ts";
import { commandFor } from "../plan/ways_out.ts";
import { findMistake } from "../sources/server_fields.ts";
import { type Offer, offersOn } from "./import_offers.ts";
import { matcherFor } from "./item_name.ts";
import { listedTarget, type Session, withProfile } from "./session.ts";
import type { Outcome } from "./transact.ts";
import { type Shareable, withVariables } from "./variables.ts";

export interface ImportOptions {
  /** With none, everything that can be taken without a decision. */
  names?: string[];
  from?: string;
  allowLiteral?: boolean;
  /** Whether to share an unnamed server that may hold a credential, with variables in its place. */
  wantsVariables?(name: string): boolean;
  /** Offers to leave some targets their own version of an item. Without it, such an item is skipped. */
  exempt?(kind: Kind, name: string, targets: string[]): void;
}

interface Rules<V> {
  /** Why this version cannot be taken. */
  whyNot?(name: string, offer: Offer<V>, isNamed: boolean): string | undefined;
  prepare?(name: string, value: V): Shareable<V>;
  join?(first: V, second: V): V;
}

export function importItems(
  session: Session,
  options: ImportOptions & { profile?: string; dryRun?: boolean },
): Promise<Outcome> {
  return withProfile(session, { ...options, command: "import" }, (context) => {
    if (!context.profile.shared) throw noSharedFolder(context.profile);
    planImport(context, { ...options, from: options.from && listedTarget(context.profile, options.from) });
  });
}

export function planImport(context: Context, options: ImportOptions): void {
  const servers = serverBoard(context);
  const takeable = [
    ...take(context, servers, options, {
      whyNot(name, { place, value }, isNamed) {
        const mayHoldSecret = suspectsOf(value, servers.library.items.get(name)?.value).length > 0;
        const isAllowed = mayHoldSecret && (isNamed || options.allowLiteral || options.wantsVariables?.(name));
        return whyUnshareable(value) ?? (isAllowed ? undefined : place.whyHeld?.(name, value, undefined));
      },
      prepare: options.allowLiteral ? undefined : (name, value) => withVariables(context, servers.library, name, value),
    }),
    ...take(context, skillBoard(context), options, {
      whyNot: (name, { place, value }) => place.whyHeld?.(name, value, undefined),
    }),
    ...take(context, instructionsBoard(context), options, {
      join: (first, second) => ({ ...first, text: joinDocuments(first.text, second.text) }),
    }),
  ];
  const unknown = options.names?.find((name) => !takeable.some(matcherFor(name)));
  if (unknown === undefined) return;
  const remedy = `There to import: ${[...new Set(takeable.map(({ name }) => name))].join(", ") || "nothing"}`;
  throw new Failure({
    code: "not-found",
    message: `${options.from ?? "no agent"} has ${options.from ? "no" : "an"} unmanaged "${unknown}"`,
    remedy,
  });
}

function whyUnshareable(server: Server): string | undefined {
  const [entry, mistake] = [toDialect(server), findMistake(server)];
  return "unsupported" in entry ? entry.unsupported : mistake && `its ${mistake.key} ${mistake.mistake}`;
}

/** Plans the import of one kind, and returns every item that was on offer. */
function take<V>(
  context: Context,
  board: Board<V>,
  options: ImportOptions,
  rules: Rules<V>,
): { kind: Kind; name: string }[] {
  const { library, library: { kind } } = board;
  const isAsked = (name: string): boolean =>
    options.names?.some((written) => matcherFor(written)({ kind, name })) === true;
  const skip = (name: string, reason: string): void => {
    if (isAsked(name)) throw new Failure({ code: "cannot-import", message: `"${name}" cannot be imported: ${reason}` });
    if (!options.names?.length) warn(context, `"${name}" stays where it is: ${reason}`);
  };
  const unreadable = new Map<string, string>();
  const offered = offersOn(
    context,
    board,
    (name, place, reason) => unreadable.set(name, `in ${nameOf(place)}, ${reason}`),
  );
  for (const [name, reason] of unreadable) if (!offered.has(name)) skip(name, reason);
  const requests = new Map<string, Request<V>>();

  for (const [name, offers] of offered) {
    const isNamed = isAsked(name);
    const known = library.items.get(name);
    if (options.names?.length ? !isNamed : known && !rules.join) continue;

    const wanted = offers.filter(({ place }) => !options.from || place.targets.some((t) => t.name === options.from));
    const obstacles = wanted.map((offer) => {
      if (!isNamed && offer.place.isSwitchedOff?.(name)) return "it is switched off there";
      const credential = options.allowLiteral ? undefined : library.credentialIn?.(offer.value, known?.value);
      return rules.whyNot?.(name, offer, isNamed) ?? heldFor(context, kind, name, credential);
    });
    const usable = wanted.filter((_, index) => !obstacles[index]);
    if (usable.length === 0) {
      if (wanted.length > 0) skip(name, obstacles[0]!);
      else offered.delete(name);
      continue;
    }

    for (const [index, { place }] of rules.join ? wanted.entries() : []) {
      if (obstacles[index]) warn(context, `${place.pathOf(name)} is left out: ${obstacles[index]}`);
    }

    const isSame = ({ value }: Offer<V>): boolean => library.print(value) === library.print(usable[0].value);
    const agreed = rules.join ? usable : offers.filter(isSame);
    const differing = rules.join ? [] : (options.from ? wanted : offers).filter((offer) => !isSame(offer));
    const exempted = readersAround(board, differing.map(({ place }) => place));
    const isCutOff = agreed.some(({ place }) => place.targets.some((target) => exempted.includes(target.name)));
    if (differing.length > 0 && (!options.exempt || isCutOff)) {
      const versions = [usable[0], ...differing].map(({ place }) => nameOf(place)).join(" and ");
      skip(
        name,
        `${versions} have different versions. Choose one: ${commandFor(context, "import", kind, name)} --from TARGET`,
      );
      continue;
    }
    if (differing.length > 0) options.exempt!(kind, name, exempted);

    const values = [...known ? [known.value] : [], ...usable.map(({ value }) => value)];
    const chosen = rules.join ? values.reduce(rules.join) : usable[0].value;
    const { value, awaits } = rules.prepare?.(name, chosen) ?? { value: chosen, awaits: [] };
    requests.set(name, { value, agreed: new Map(agreed.map(({ place }) => [place, awaits])), storeOnly: true });
    // So that the next server does not choose the same variable for another value.
    if (!known && awaits.length > 0) library.items.set(name, { value, shared: true });
  }
  const rows = context.plan.changes.length;
  reconcile(board, context, requests);
  // An item that is switched off where it comes from has no row yet, though the library has changed.
  const reported = new Set(context.plan.changes.slice(rows).map(({ name }) => name));
  for (const [name, { agreed }] of requests) {
    const [place] = agreed!.keys();
    if (reported.has(name)) continue;
    context.plan.changes.push({ target: place.targets[0].name, kind, name, status: "pull", path: place.pathOf(name) });
  }
  return [...offered.keys()].map((name) => ({ kind, name }));
}

/** The targets that read these places, and all that share another place with them. */
function readersAround<V>({ places }: Board<V>, some: Place<V>[]): string[] {
  const readers = new Set(some.flatMap(({ targets }) => targets));
  const around = places.filter(({ targets }) => targets.some((target) => readers.has(target)));
  return [...new Set(around.flatMap(({ targets }) => targets.map(({ name }) => name)))];
}
