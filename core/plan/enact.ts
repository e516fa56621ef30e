// The second pass over an item: turns each verdict into rows, steps and a new record.

import { ABSENT, type Change, type Kind, type Print, type Status, type Step } from "../model/plan.ts";
import { attempt, describeProblem, Failure } from "../model/problem.ts";
import type { SlotRecord } from "../store/ledger.ts";
import { type Context, isSelected, type Item, type Library, warn } from "./board.ts";
import { SILENT } from "./decide.ts";
import { isUnsupported, nameOf } from "./gather.ts";
import { claimsOf, type Slot, splitClaim, type Verdict } from "./judge.ts";
import { waysOut } from "./ways_out.ts";

interface Outcome {
  status?: Status;
  reason?: string;
  steps?: Step[];
  /** Missing when the record stays as it is; `null` forgets the slot. */
  record?: SlotRecord | null;
}

export interface Scene<V> {
  context: Context;
  library: Library<V>;
  item: Item<V> | undefined;
  /** The agents' versions set aside so far. Missing when the library has kept its own. */
  kept?: Set<Print>;
}

export function enact<V>(scene: Scene<V>, slot: Slot<V>, verdict: Verdict<V>): void {
  const { context, library } = scene;
  const { place, name } = slot;
  const result = attempt(() => outcomeOf(scene, slot, verdict));
  const outcome: Outcome = result instanceof Failure
    ? { status: "conflict", reason: describeProblem(result.problems[0]) }
    : result;
  if (outcome.steps) context.plan.steps.push(...outcome.steps);
  if (outcome.record !== undefined) {
    if (outcome.record && !context.ledger.facts(place.key).kind) {
      context.ledger.addFacts(place.key, { kind: place.role ?? library.kind, agent: place.agent });
    }
    context.ledger.set([place.key, name], outcome.record ?? undefined);
  }
  if (outcome.status) addRows(scene, slot, verdict, outcome.status, outcome.reason);
}

/** One row for each target that the slot concerns. */
function addRows<V>(scene: Scene<V>, slot: Slot<V>, verdict: Verdict<V>, status: Status, reason?: string): void {
  const { context, library: { kind } } = scene;
  const { place, name } = slot;
  const owners = verdict.targets.length > 0
    ? verdict.targets
    : [...new Set(slot.record?.by?.map((by) => splitClaim(by)[1]))];
  const targets = owners.filter((target) => isSelected(context, target));
  const path = place.pathOf(name);
  for (let index = 0; index < targets.length; index++) {
    const change = rowFor(targets, index, kind, name, status, path);
    context.plan.changes.push(change);
    if (change.status === "shared") continue;
    if (reason) change.reason = reason;
    if (status !== "unchanged" && verdict.decision !== "blocked") explain(context, change, slot, verdict);
  }
  if (verdict.decision === "not-ours" && !verdict.unsupported && scene.item) {
    warn(context, `${targets[0]}: "${name}" is switched off, but agb did not put it there, so it stays.`);
  }
}

/** The row for one of the targets that share a slot. The first one's covers the others, unless it is a refusal. */
export function rowFor(
  targets: readonly string[],
  index: number,
  kind: Kind,
  name: string,
  status: Status,
  path: string,
): Change {
  const target = targets[index];
  return index === 0 || status === "conflict" || status === "disabled" || status === "unsupported"
    ? { target, kind, name, status, path }
    : { target, kind, name, status: "shared", path, reason: `the row for ${targets[0]} covers it` };
}

function explain<V>(context: Context, change: Change, slot: Slot<V>, verdict: Verdict<V>): void {
  const { target, name, status, reason } = change;
  context.plan.previews.set(change, () => slot.place.preview(name, status === "pull" ? slot.before : verdict.value));
  if (status === "held" || verdict.unsupported) {
    warn(context, `${target}: "${name}" is ${status === "held" ? "held" : "left out"}: ${reason}`);
  }
}

/** The record of a slot that holds what is wanted, as it is or once it has been written. */
function ownRecord<V>(scene: Scene<V>, slot: Slot<V>, verdict: Verdict<V>, written: boolean): SlotRecord {
  const record = slot.place.notes?.(slot.name, verdict.value!, written) ?? {};
  record.base = verdict.want;
  record.by = claimsOf(scene.context.profile.name, verdict.targets).concat(verdict.rivals).sort();
  if (scene.item?.shared) record.shared = scene.library.shared?.key;
  return record;
}

function outcomeOf<V>(scene: Scene<V>, slot: Slot<V>, verdict: Verdict<V>): Outcome {
  const { decision, value } = verdict;
  if (slot.contested || (decision !== "unchanged" && decision !== "record")) return unsettled(scene, slot, verdict);
  const { place, name, contributed } = slot;
  if (place.needsRewrite?.(name, value!)) {
    const steps = place.write(name, value!);
    return { status: contributed ? "pull" : "update", steps, record: ownRecord(scene, slot, verdict, true) };
  }
  const record = ownRecord(scene, slot, verdict, false);
  if (decision === "unchanged" && !contributed && slot.record?.replaced) record.replaced = slot.record.replaced;
  return { status: contributed ? "pull" : "unchanged", record };
}

/** The outcome for a slot that does not simply hold what is wanted. */
function unsettled<V>(scene: Scene<V>, slot: Slot<V>, verdict: Verdict<V>): Outcome {
  const { context, library, item } = scene;
  const { place, name, record } = slot;
  const { decision, value, actual, unsupported } = verdict;
  const ours = (written: boolean): SlotRecord => ownRecord(scene, slot, verdict, written);
  // Once is enough: if the same content returns after it was overruled, the user means it.
  const replaced = place.writesBack && actual !== ABSENT && !slot.overruled ? actual : undefined;
  // An entry that awaits its variables still holds the credentials that they stand for.
  const isAgentsOwn = slot.overruled || slot.awaits !== undefined && slot.awaits.length > 0;
  const keep = (): Step[] => {
    const old = place.read(name);
    return isUnsupported(old) ? [] : library.setAside(name, old, isAgentsOwn ? nameOf(place) : "library");
  };
  const conflict = (cause: string): Outcome => ({
    status: "conflict",
    reason: `${cause}\n${waysOut(context, library.kind, name, verdict.targets[0] ?? nameOf(place))}`,
  });
  const off = (status: Status, reason?: string): Outcome =>
    unsupported ? { status: "unsupported", reason: unsupported } : { status, reason };

  if (slot.held && (decision === "unmanaged" || (decision === "edited" && slot.base === verdict.want))) {
    return { status: "held", reason: slot.held };
  }
  if (slot.contested) return conflict("it was changed here, and differs somewhere else too");

  switch (decision) {
    case "add":
      return { status: "add", steps: place.write(name, value!), record: ours(true) };
    case "update": {
      const awaits = slot.awaits?.filter((variable) => !context.workspace.environment.vars[variable]) ?? [];
      if (awaits.length > 0) {
        const reason = `its working entry stays until ${awaits.join(", ")} is set`;
        return { status: "held", reason, record: { ...ours(false), base: actual, awaits: slot.awaits } };
      }
      const keeps = slot.overruled || record?.lapsed;
      const kept = keeps ? keep() : undefined;
      const steps = [...kept ?? [], ...place.write(name, value!)];
      const reason = kept &&
        (kept.length > 0 ? "the version here is set aside for agb restore" : "agb undo brings back what is here");
      return { status: "update", reason, steps, record: { ...ours(true), replaced } };
    }
    case "remove": {
      const keeps = isAgentsOwn || (record?.shared !== undefined && scene.kept?.has(actual) === false);
      const steps = [...keeps ? keep() : [], ...place.remove(name)];
      if (keeps) scene.kept?.add(actual);
      return { status: "remove", reason: unsupported, steps, record: replaced ? { replaced } : null };
    }
    case "forget":
      if (slot.contributed) return { status: "pull", reason: "deleted here", steps: place.remove(name), record: null };
      return { ...item && verdict.want !== SILENT && off("disabled"), record: null };
    case "orphaned": {
      const isMissing = library.shared?.condition === "missing" && record?.shared === library.shared.key;
      return { status: "orphaned", reason: isMissing ? "its source is missing" : "to remove it: agb sync --prune" };
    }
    case "equivalent":
      return { status: "equivalent" };
    case "source":
      return { status: "equivalent", reason: "this is its source", record: record?.base ? null : undefined };
    case "disabled":
      return off("disabled");
    case "not-ours":
      return off("disabled", "what is there is not agb's to remove");
    case "released":
      return { record: { ...record, by: [...verdict.rivals] } };
    case "blocked":
      return { status: "conflict", reason: verdict.reason };
    case "taken":
      return conflict("a different one with this name is already there");
    case "edited":
      return conflict("it was edited after the last sync");
    case "edited-then-removed":
      return conflict(`it was edited here after the last sync, and ${unsupported ?? "is now to be removed"}`);
    default:
      return {};
  }
}
