// Hiding a skill from one account with the agent's own switch, which works where the skills folder is shared.

import { nameIn, readSkillDocument } from "../../formats/front_matter.ts";
import { hash } from "../../formats/hash.ts";
import { child, readText, realPath, refuseReadOnly } from "../../host/files.ts";
import { canonical, type Json, sameValue, valueAt } from "../../model/json.ts";
import { ABSENT, editStep, isPending, type Step, type ValueChange } from "../../model/plan.ts";
import { attempt, Failure } from "../../model/problem.ts";
import { toPortable } from "../../store/workspace.ts";
import { type Context, isSelected, type Library, type Place, warn } from "../board.ts";
import { OFF } from "../decide.ts";
import { splitClaim } from "../judge.ts";
import { formerSites, KEY_SEPARATOR, type Site, sitesOf } from "../places.ts";
import { reconcile } from "../reconcile.ts";
import { mainFile } from "../servers/board.ts";
import type { SkillLibrary } from "./library.ts";
import { editableSwitches, fill } from "./switches.ts";

/** A switch's value is the name by which its agent knows the skill. */
export function planHidden(context: Context, skills: SkillLibrary, force?: string): void {
  const { workspace, profile, plan } = context;
  const isHidden = (name: string, target: string): boolean =>
    profile.skillOverrides.get(target)?.get(name)?.hidden === true;
  const library: Library<string> = {
    kind: "skill",
    items: new Map(),
    extraNames: skills.extraNames,
    print: (label) => label,
    forTarget(name, target) {
      if (!isHidden(name, target)) return OFF;
      const skill = skills.forTarget(name, target, skills.items.get(name)?.value);
      const byFolder = profile.targets.find((one) => one.name === target)?.layout.skills?.hide?.byFolder;
      const text = typeof skill === "object" && !byFolder ? readText(child(skill.from, "SKILL.md")) : undefined;
      return nameIn(readSkillDocument(text ?? "").fields) ?? name;
    },
    store: () => ({ steps: [] }),
    setAside: () => [],
  };
  const sites = sitesOf(context, ({ layout }) => {
    const hide = layout.skills?.hide;
    const path = hide && realPath(mainFile(hide));
    return path ? [{ key: [toPortable(workspace, path), ...hide.at].join(KEY_SEPARATOR), path }] : [];
  });
  const former = formerSites(context, "switch", sites).filter(({ model }) => model.layout.skills?.hide);
  const places = [...sites, ...former].map((site) => switchPlace(context, site, isHidden));

  const earlier = plan.changes.splice(0);
  reconcile({ library, places }, context, force === undefined ? undefined : new Map([[force, { force: true }]]));
  const rows = plan.changes.splice(0).filter((row) => isPending(row) || row.status === "conflict");
  for (const row of rows.filter(isPending)) {
    Object.assign(row, { status: "update", reason: row.status === "remove" ? "it is shown again" : "it gets hidden" });
  }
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
  site: Site & { path: string },
  isHidden: (name: string, target: string) => boolean,
): Place<string> {
  const { key, targets, model, path } = site;
  const hide = model.layout.skills!.hide!;
  const file = { path, format: hide.format };
  const found = attempt(() => editableSwitches(path, hide));
  const current = found instanceof Failure ? undefined : found;
  const list = Array.isArray(current) ? current : [];
  const records = context.ledger.slots(key);
  /** The label under which each name was last looked at. */
  const labels = new Map<string, string>();
  const printOf = (label: string, value: Json): string => hash(canonical([label, value]));
  const wanted = (label: string): Json => "value" in hide ? hide.value : fill(hide.element, { name: label });

  function present(label: string): Json | undefined {
    if ("value" in hide) return valueAt(current, [label]);
    return list.findLast((element) => sameValue(element, wanted(label)) || valueAt(element, ["name"]) === label);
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
      targets.some((target) => isHidden(name, target.name)) ||
      records[name]?.by?.some((claim) => splitClaim(claim)[0] === context.profile.name) === true,
    pathOf: () => path,
    want: (_name, label) => printOf(label, wanted(label)),
    observe({ name, record }, label) {
      labels.set(name, record?.label ?? label ?? name);
      const value = present(labels.get(name)!);
      return value === undefined ? ABSENT : printOf(labels.get(name)!, value);
    },
    read: () => ({ unsupported: "it is only a switch" }),
    write(name, label) {
      const old = labels.get(name)!;
      return [...old === label ? [] : set(old, undefined), ...set(label, wanted(label))];
    },
    remove: (name) => set(labels.get(name)!, undefined),
    notes: (_name, label) => ({ label }),
    preview: (name, label) => ({
      agent: present(labels.get(name)!) ? ["hidden"] : [],
      library: label ? ["hidden"] : [],
    }),
  };
}
