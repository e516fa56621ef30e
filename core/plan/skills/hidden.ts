// Hiding a skill from one account with the agent's own switch, which works where the skills folder is shared.

import { nameIn, readSkillDocument } from "../../formats/front_matter.ts";
import { child, readText, realPath, refuseReadOnly } from "../../host/files.ts";
import { type Json, sameValue, valueAt } from "../../model/json.ts";
import { ABSENT, type Change, editStep, isPending, type Step, type ValueChange } from "../../model/plan.ts";
import { attempt, Failure } from "../../model/problem.ts";
import type { Target } from "../../model/target.ts";
import { type Context, isSelected, type Library, type Place, warn } from "../board.ts";
import { OFF } from "../decide.ts";
import { splitClaim } from "../judge.ts";
import { formerSites, placeKey, type Site, sitesOf } from "../places.ts";
import { reconcile } from "../reconcile.ts";
import { mainFile } from "../servers/board.ts";
import type { SkillLibrary } from "./library.ts";
import { shownIn, showsAgain } from "./shown.ts";
import { editableSwitches, fill, type Switch, switchPrint } from "./switches.ts";

type SwitchSite = Site & { path: string };

export function planHidden(context: Context, skills: SkillLibrary, force?: string): void {
  const { workspace, profile, plan, ledger } = context;
  const isHidden = (name: string, target: string): boolean =>
    profile.skillOverrides.get(target)?.get(name)?.hidden === true;
  const skillFor = (name: string, target: string): ReturnType<SkillLibrary["forTarget"]> =>
    skills.forTarget(name, target, skills.items.get(name)?.value);

  function labelOf(name: string, target: string): string {
    const skill = skillFor(name, target);
    const byFolder = profile.targets.find((one) => one.name === target)?.layout.skills?.hide?.byFolder;
    const text = typeof skill === "object" && !byFolder ? readText(child(skill.from, "SKILL.md")) : undefined;
    return nameIn(readSkillDocument(text ?? "").fields) ?? name;
  }

  /** Returns the rows that matter. */
  function planSites(sites: SwitchSite[], accounts: Target[]): Change[] {
    const shown = new Map(accounts.map((target) => [target.name, shownIn(context, target)]));
    function showing(name: string, target: string): Switch | undefined {
      if (!shown.has(target) || isHidden(name, target) || skillFor(name, target) === OFF) return undefined;
      const wish = shown.get(target)!.switchFor(name);
      // Two folders may hold skills of one name, which have one switch.
      const isTaken = (other: string): boolean => isHidden(other, target) && labelOf(other, target) === wish?.label;
      return wish && !skills.extraNames?.some(isTaken) ? wish : undefined;
    }
    const library: Library<Switch> = {
      kind: "skill",
      items: new Map(),
      extraNames: [...skills.extraNames ?? [], ...[...shown.values()].flatMap(({ names }) => names)],
      print: ({ label }) => label,
      forTarget: (name, target) =>
        isHidden(name, target) ? { label: labelOf(name, target) } : showing(name, target) ?? OFF,
      store: () => ({ steps: [] }),
      setAside: () => [],
    };
    const isWanted = (name: string, target: string): boolean => isHidden(name, target) || !!showing(name, target);
    const places = sites.map((site) => switchPlace(context, site, isWanted));
    const before = new Map(sites.map(({ path, key, model }) => [path, { model, records: { ...ledger.slots(key) } }]));
    reconcile({ library, places }, context, force === undefined ? undefined : new Map([[force, { force: true }]]));
    shown.forEach(({ finish }) => finish());

    function reasonFor({ status, name, target, path }: Change): string {
      if (status !== "remove") {
        return isHidden(name, target) ? "it gets hidden" : "kept in sight, or the default account would hide it";
      }
      const { model, records } = before.get(path)!;
      return showsAgain(model, records[name]) ? "its switch here is no longer needed" : "it is shown again";
    }
    return plan.changes.splice(0).filter((row) => isPending(row) || row.status === "conflict")
      .map((row) => isPending(row) ? Object.assign(row, { status: "update", reason: reasonFor(row) }) : row);
  }

  const sites = sitesOf(context, ({ layout }) => {
    const hide = layout.skills?.hide;
    const path = hide && realPath(mainFile(hide));
    return path ? [{ key: placeKey(workspace, path, hide.at), path }] : [];
  });
  const former = formerSites(context, "switch", sites).filter(({ model }) => model.layout.skills?.hide);
  const upper = sites.filter(({ targets }) => targets.every(({ layout }) => layout.skills!.hide!.beneath));

  const earlier = plan.changes.splice(0);
  const rows = planSites([...sites.filter((site) => !upper.includes(site)), ...former], []);
  // What these need depends on what the others get.
  if (upper.length > 0) rows.push(...planSites(upper, upper.flatMap(({ targets }) => targets)));
  for (const row of earlier.filter(({ kind, name, target }) => kind === "skill" && isHidden(name, target))) {
    if (sites.some(({ targets }) => targets.some(({ name }) => name === row.target))) {
      row.reason ??= "hidden from this account";
    } else if (isSelected(context, row.target)) {
      warn(
        context,
        `${row.target} has no switch to hide skill "${row.name}". To remove it there, use "enabled": false.`,
      );
    }
  }
  plan.changes = [...earlier, ...rows];
}

function switchPlace(
  context: Context,
  site: SwitchSite,
  isWanted: (name: string, target: string) => boolean,
): Place<Switch> {
  const { key, targets, model, path } = site;
  const hide = model.layout.skills!.hide!;
  const file = { path, format: hide.format };
  const found = attempt(() => editableSwitches(path, hide));
  const current = found instanceof Failure ? undefined : found;
  const list = Array.isArray(current) ? current : [];
  const records = context.ledger.slots(key);
  /** The label under which each name was last looked at. */
  const labels = new Map<string, string>();
  const wanted = ({ label, shows }: Switch): Json =>
    "value" in hide ? shows ?? hide.value : fill(hide.element, { name: label });

  function present(label: string): Json | undefined {
    if ("value" in hide) return valueAt(current, [label]);
    return list.findLast((element) => sameValue(element, wanted({ label })) || valueAt(element, ["name"]) === label);
  }

  // All changes to a list are one change to its key.
  let listChange: ValueChange | undefined;
  function set(label: string, value: Json | undefined): Step[] {
    refuseReadOnly(path);
    if ("value" in hide) return [editStep(file, { path: [...hide.at, label], before: present(label), after: value })];
    const isFirst = listChange === undefined;
    listChange ??= { path: hide.at, before: current, after: current };
    const kept = (listChange.after as Json[] ?? []).filter((element) => element !== present(label));
    const next = value === undefined ? kept : [...kept, value];
    listChange.after = next.length > 0 ? next : undefined;
    return isFirst ? [editStep(file, listChange)] : [];
  }

  return {
    key,
    targets,
    agent: model.adapter.id,
    role: "switch",
    twoWay: false,
    problem: found instanceof Failure ? found.problems[0] : undefined,
    names: new Set(),
    isGone: current === undefined,
    serves: (name) =>
      targets.some((target) => isWanted(name, target.name)) ||
      records[name]?.by?.some((claim) => splitClaim(claim)[0] === context.profile.name) === true,
    pathOf: () => path,
    want: (_name, wish) => switchPrint(wish.label, wanted(wish)),
    observe({ name, record }, wish) {
      labels.set(name, record?.label ?? wish?.label ?? name);
      const value = present(labels.get(name)!);
      return value === undefined ? ABSENT : switchPrint(labels.get(name)!, value);
    },
    read: () => ({ unsupported: "it is only a switch" }),
    write(name, wish) {
      const old = labels.get(name)!;
      return [...old === wish.label ? [] : set(old, undefined), ...set(wish.label, wanted(wish))];
    },
    remove: (name) => set(labels.get(name)!, undefined),
    notes: (_name, { label }) => ({ label }),
    preview(name, wish) {
      const value = present(labels.get(name)!);
      const hides = !("value" in hide) || sameValue(value, hide.value);
      return {
        agent: value === undefined ? [] : [hides ? "hidden" : "shown"],
        library: wish ? [wish.shows === undefined ? "hidden" : "shown"] : [],
      };
    },
  };
}
