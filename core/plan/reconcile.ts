import { ABSENT, type Print } from "../model/plan.ts";
import { attempt, describeProblem, Failure } from "../model/problem.ts";
import { createRestCheck } from "./at_rest.ts";
import {
  type Board,
  type Candidate,
  type Context,
  isSelected,
  type Item,
  type Library,
  type Place,
  type Request,
} from "./board.ts";
import { OFF } from "./decide.ts";
import { enact, type Scene } from "./enact.ts";
import { gather, type Judged, wasReset } from "./gather.ts";
import { claimsOf, createJudge, type Slot, type Verdict } from "./judge.ts";
import { followMoves } from "./moved_places.ts";

const DIFFERS = ["taken", "edited", "edited-then-removed"];

/** Plans every item of a board, or with `requests` only the items named there. */
export function reconcile<V>(board: Board<V>, context: Context, requests?: Map<string, Request<V>>): void {
  const { library } = board;
  const { ledger, plan } = context;
  const places = board.places.filter(({ targets }) =>
    !context.selected || targets.some(({ name }) => isSelected(context, name))
  );
  followMoves(context, library, places);
  const judge = createJudge(board, context);
  // Judged before any record changes.
  const resets = new Set(library.shared ? places.filter((place) => wasReset(context, place)) : []);
  if (library.shared?.problem) plan.problems.push(library.shared.problem);
  if (library.shared?.condition === "missing" && !library.shared.refills) lapse(library, context);

  function store(name: string, value: V | undefined, losers: Candidate<V>[], from?: string): Item<V> | undefined {
    const kept = losers.flatMap((loser) => library.setAside(name, loser.value, loser.from));
    const { steps, item } = library.store(name, value, from);
    plan.steps.push(...kept, ...steps);
    if (item) library.items.set(name, item);
    else library.items.delete(name);
    return item;
  }

  /** Lets changes flow back, and returns the verdicts if they still stand. */
  function pull(scene: Scene<V>, name: string, slots: Slot<V>[]): Verdict<V>[] | undefined {
    const verdicts = slots.map((slot) => judge(slot, scene.item, true));
    if (scene.item?.shared === false || verdicts.every(({ decision }) => STANDS.has(decision))) return verdicts;
    const judged = slots.map((slot, index): Judged<V> => [slot, verdicts[index]]);
    const gathered = gather(context, library, scene.item, judged, (place) => !resets.has(place));
    if (!gathered) return undefined;
    for (const slot of slots) slot.before = scene.item?.value;
    const stored = attempt(() => store(name, gathered.value, gathered.losers));
    if (stored instanceof Failure) {
      const reason = describeProblem(stored.problems[0]);
      return judged.map(([slot, verdict]) =>
        slot.contributed ? { ...verdict, decision: "blocked", reason } : judge(slot, scene.item, false)
      );
    }
    scene.item = stored;
    scene.kept = undefined;
  }

  function obey(scene: Scene<V>, name: string, slots: Slot<V>[], request: Request<V>): void {
    const { value, agreed, force } = request;
    if (value !== undefined) {
      const old = scene.item;
      const replacesOld = old && (value === null || library.print(old.value) !== library.print(value));
      const losers = replacesOld ? [{ value: old.value, from: "library" }] : [];
      for (const slot of slots) slot.before = old?.value;
      scene.item = store(name, value ?? undefined, losers, request.from);
      scene.kept = undefined;
    }
    for (const slot of slots) {
      const { decision, actual, want } = judge(slot, scene.item, false);
      const isAgreed = agreed?.has(slot.place) && actual !== ABSENT && decision !== "source";
      if (isAgreed && want === OFF) {
        // The library wants nothing here, so keeping it means leaving it to the agent.
        slot.base = undefined;
        ledger.set([slot.place.key, name], { theirs: true });
      } else if (isAgreed) {
        Object.assign(slot, { base: actual, contributed: true, awaits: agreed?.get(slot.place) });
      } else if (force && DIFFERS.includes(decision)) {
        Object.assign(slot, { base: actual, overruled: true });
      } else if (force && decision === "unmanaged" && slot.place.names.has(name)) {
        ledger.set([slot.place.key, name], { theirs: true });
      }
    }
  }

  /** Notes what an import agreed on, and leaves the agents to the next sync. */
  function recordAgreement(slot: Slot<V>): void {
    const { place, name, base, awaits } = slot;
    const by = claimsOf(context.profile.name, place.targets.map((target) => target.name));
    const notes = place.notes?.(name, library.items.get(name)!.value, false);
    ledger.addFacts(place.key, { kind: library.kind, agent: place.agent });
    ledger.set([place.key, name], { base, by, shared: library.shared?.key, ...notes, ...awaits?.length && { awaits } });
    const target = place.targets[0].name;
    plan.changes.push({ target, kind: library.kind, name, status: "pull", path: place.pathOf(name) });
  }

  function planItem(name: string, request?: Request<V>): void {
    const slots = places.map((place): Slot<V> => {
      const record = ledger.slots(place.key)[name];
      return { place, name, record, base: record?.base, awaits: record?.awaits };
    });
    const item = library.items.get(name);
    const kept = item || library.keepsSnapshots ? undefined : new Set<Print>();
    const scene: Scene<V> = { context, library, item, kept };
    if (request) obey(scene, name, slots, request);
    if (request?.storeOnly) return slots.filter(({ contributed }) => contributed).forEach(recordAgreement);
    const verdicts = (request ? undefined : pull(scene, name, slots)) ??
      slots.map((slot) => judge(slot, scene.item, false));
    for (let index = 0; index < slots.length; index++) enact(scene, slots[index], verdicts[index]);
  }

  if (requests) requests.forEach((request, name) => planItem(name, request));
  else {
    const isAtRest = createRestCheck(library, places, context);
    namesOn(board, places, context).forEach((name) => isAtRest(name) || planItem(name));
  }
  if (library.shared?.acceptsImports) { for (const place of places) takeStock(board, place, context); }
  board.finish?.();
}

/** Verdicts that gathering could not change. */
const STANDS: ReadonlySet<string> = new Set([
  "unchanged",
  "record",
  "add",
  "update",
  "unmanaged",
  "disabled",
  "source",
]);

function namesOn<V>({ library }: Board<V>, places: Place<V>[], { ledger }: Context): Set<string> {
  const names = new Set(library.items.keys());
  const add = (name: string): unknown => names.add(name);
  [...library.invalid?.keys() ?? [], ...library.extraNames ?? []].forEach(add);
  for (const place of places) {
    Object.keys(ledger.slots(place.key)).forEach(add);
    if (library.shared?.acceptsImports && place.twoWay) place.names.forEach(add);
  }
  return names;
}

/** Once a source has gone missing, a new one in its place says nothing about what the old one held. */
function lapse<V>({ kind, shared }: Library<V>, { ledger }: Context): void {
  for (const key of ledger.placeKeys().filter((key) => ledger.facts(key).kind === kind)) {
    for (const [name, record] of Object.entries(ledger.slots(key))) {
      if (record?.shared === shared?.key) ledger.set([key, name], { ...record, lapsed: true });
    }
  }
}

/** At first contact, notes what the agent already had. Otherwise the second sync would import it. */
function takeStock<V>({ library }: Board<V>, place: Place<V>, { ledger }: Context): void {
  const isDue = place.twoWay && place.targets.length > 0 && !place.problem && !place.importsAtOnce;
  if (!isDue || ledger.facts(place.key).seen) return;
  ledger.addFacts(place.key, { kind: library.kind, agent: place.agent, seen: true });
  for (const name of place.names) {
    if (!ledger.slots(place.key)[name]) ledger.set([place.key, name], { theirs: true });
  }
}
