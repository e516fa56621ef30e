// Where an agent merges an account's config over the default one, a switch of agb's there would hide the skill from
// the account too. The account then gets a switch with the setting that it would have had otherwise.

import { loadValues } from "../../host/config_file.ts";
import { realPath } from "../../host/files.ts";
import { isObject, type Json, type JsonObject, sameValue, valueAt } from "../../model/json.ts";
import { memoize, once } from "../../model/memo.ts";
import { type EditStep, editStep, type Step } from "../../model/plan.ts";
import { attempt } from "../../model/problem.ts";
import type { Target } from "../../model/target.ts";
import type { SlotRecord } from "../../store/ledger.ts";
import { type Context, isSelected, warn } from "../board.ts";
import { splitClaim } from "../judge.ts";
import { placeKey } from "../places.ts";
import { mainFile } from "../servers/board.ts";
import { type Switch, switchPrint } from "./switches.ts";

export interface Shown {
  /** The skills that agb hides beneath the account. */
  names: string[];
  switchFor(name: string): Switch | undefined;
  /** Runs once the account's switches are planned. */
  finish(): void;
}

/** For an account whose switch has `beneath`, once the switches there are planned. */
export function shownIn(context: Context, target: Target): Shown {
  const { workspace, ledger, plan, profile } = context;
  const hide = target.layout.skills!.hide!;
  const { at, beneath } = hide;
  const main = realPath(mainFile(hide));
  const own = [...new Set(hide.files.map(realPath))];
  const lower = [...new Set(beneath!.files.map(realPath))].filter((path) => !own.includes(path));
  const keyOf = (path: string): string => placeKey(workspace, path, hide.at);
  const recordsIn = (path: string): [string, SlotRecord][] =>
    Object.entries(ledger.slots(keyOf(path))).flatMap(([name, record]) => record?.label ? [[name, record]] : []);
  const labels = new Map(lower.flatMap(recordsIn).map(([name, { label }]) => [name, label!]));

  /** A file as the plan so far leaves it. */
  const planned = memoize((path: string) => afterSteps(loadValues(path, hide.format), path, plan.steps));

  function isIntact(path: string, { label, base }: SlotRecord): boolean {
    const value = valueAt(planned(path), [...at, label!]);
    return value !== undefined && switchPrint(label!, value) === base;
  }

  function without(path: string, isMeant: (record: SlotRecord) => boolean): JsonObject {
    return recordsIn(path).filter(([, record]) => isMeant(record) && isIntact(path, record))
      .reduce((config, [, { label }]) => withValue(config, [...at, label!], undefined), planned(path));
  }

  // A setting that the user has changed is theirs from then on.
  for (const [name, record] of isSelected(context, target.name) ? recordsIn(main) : []) {
    const isChanged = (): boolean =>
      valueAt(planned(main), [...at, record.label!]) !== undefined && !isIntact(main, record);
    if (showsAgain(target, record) && attempt(isChanged) === true) ledger.set([keyOf(main), name], undefined);
  }

  /** The account's file without the switches that this plan decides on. */
  const bare = once(() =>
    without(
      main,
      (record) => showsAgain(target, record) || (record.by ?? []).some((by) => splitClaim(by)[0] === profile.name),
    )
  );
  const unhidden = memoize((path: string) => without(path, () => true));

  const switchFor = memoize((name: string): Switch | undefined => {
    const label = labels.get(name);
    if (label === undefined) return undefined;
    const settingWith = (mine: JsonObject, read: (path: string) => JsonObject): Json | undefined =>
      beneath!.settingOf([...own.map((path) => path === main ? mine : planned(path)), ...lower.map(read)], label);
    const shows = settingWith(bare(), unhidden);
    const isHidden = "value" in hide && sameValue(settingWith(bare(), planned), hide.value);
    if (shows === undefined || !isHidden || sameValue(shows, hide.value)) return undefined;
    if (sameValue(settingWith(withValue(bare(), [...at, label], shows), planned), shows)) return { label, shows };
    warn(context, `${target.name}: skill "${name}" is hidden here too, since a rule in ${main} overrides any switch.`);
  });

  const hadOne = recordsIn(main).some(([, record]) => showsAgain(target, record));
  /** The last switch takes its object with it, since even an empty one would override a short form beneath. */
  function finish(): void {
    const isSwitch = (step: Step): step is EditStep =>
      step.op === "edit" && step.path === main && sameValue(step.entries[0].path.slice(0, -1), at);
    const steps = hadOne ? plan.steps.filter(isSwitch) : [];
    if (steps.length === 0) return;
    const config = loadValues(main, hide.format);
    const left = afterSteps(config, main, plan.steps);
    const path = at.map((_, index) => at.slice(0, index + 1)).find((path) => valueAt(left, path) === undefined);
    if (!path) return;
    for (const step of steps) plan.steps.splice(plan.steps.indexOf(step), 1);
    plan.steps.push(editStep(steps[0], { path, before: valueAt(config, path) }));
  }
  return { names: [...labels.keys()], switchFor, finish };
}

/** Whether a record is that of a switch which shows a skill again. */
export function showsAgain({ layout }: Target, record: SlotRecord | undefined): boolean {
  const hide = layout.skills!.hide!;
  return "value" in hide && record?.label !== undefined && record.base !== switchPrint(record.label, hide.value);
}

function afterSteps(config: JsonObject, file: string, steps: Step[]): JsonObject {
  return steps.flatMap((step) => step.op === "edit" && step.path === file ? step.entries : [])
    .reduce((config, { path, after }) => withValue(config, path, after), config);
}

/** Keys keep their order, and an object that loses its last one goes too: both can decide what an agent does. */
function withValue(config: JsonObject, [key, ...rest]: string[], value: Json | undefined): JsonObject {
  const old = valueAt(config, [key]);
  const inner = rest.length > 0 ? withValue(isObject(old) ? old : {}, rest, value) : undefined;
  const next = !inner ? value : Object.keys(inner).length > 0 ? inner : undefined;
  const { [key]: _, ...others } = config;
  return next === undefined ? others : { ...config, [key]: next };
}
