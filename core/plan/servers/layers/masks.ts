// An account would start every server of the layers beneath it. A mask is an entry that only switches one off.

import { isObject, type Json, sameValue, withKeys } from "../../../model/json.ts";
import { editStep, type ValueChange } from "../../../model/plan.ts";
import type { Server } from "../../../model/server.ts";
import type { Context, Library } from "../../board.ts";
import { OFF } from "../../decide.ts";
import { entryIn, entryOver, type Layer, type Stack } from "./stack.ts";

/** A record with this label and no base says that the mask is agb's. */
const LABEL = "mask";

/** Notes which masks are agb's, and returns what plans them once the servers are planned. */
export function prepareMasks(context: Context, library: Library<Server>, stack: Stack): () => void {
  const { ledger, plan } = context;
  const { target, lower, own, main, beneath: { off = {} } } = stack;
  const recorded = own.flatMap((layer) =>
    Object.entries(ledger.slots(layer.key)).flatMap(([name, record]) => record?.label === LABEL ? { layer, name } : [])
  );
  const changes = new Map<string, ValueChange>();
  const idOf = (file: string, path: string[]): string => JSON.stringify([file, path]);
  const changeIn = ({ file, at }: Layer, name: string): ValueChange | undefined =>
    changes.get(idOf(file.path, [...at, name]));
  const after = (layer: Layer, name: string): Json | undefined =>
    changeIn(layer, name) ? changeIn(layer, name)!.after : entryIn(layer, name);

  /** The servers that the user put beneath are left to the agent, unless the profile speaks of them. */
  function isUnwanted(name: string, isLeftOut: boolean): boolean {
    const inherited = entryOver(lower, (layer) => after(layer, name));
    if (!isObject(inherited) || !target.adapter.ownedKeys.some((key) => key in inherited)) return false;
    const wish = library.forTarget(name, target.name, library.items.get(name)?.value);
    if (wish === undefined) return lower.some(({ key }) => ledger.slots(key)[name]?.base !== undefined);
    return wish === OFF || isLeftOut;
  }

  function set(layer: Layer, name: string, entry: Json | undefined, reason: string): void {
    const planned = changeIn(layer, name);
    if (planned) return void (planned.after = entry);
    const change = { path: [...layer.at, name], before: entryIn(layer, name), after: entry };
    changes.set(idOf(layer.file.path, change.path), change);
    plan.steps.push(editStep(layer.file, change));
    plan.changes.push({ target: target.name, kind: "mcp", name, status: "update", path: layer.file.path, reason });
  }

  return () => {
    for (const step of plan.steps) {
      if (step.op === "edit") step.entries.forEach((change) => changes.set(idOf(step.path, change.path), change));
    }
    for (const { layer, name } of recorded) {
      const isIntact = sameValue(entryIn(layer, name), off);
      if (isIntact && !changeIn(layer, name) && isUnwanted(name, true)) continue;
      if (ledger.slots(layer.key)[name]?.label === LABEL) ledger.set([layer.key, name], undefined);
      if (!isIntact) continue;
      const rest = withKeys(after(layer, name) as typeof off, {}, Object.keys(off));
      set(layer, name, Object.keys(rest).length > 0 ? rest : undefined, "it no longer has to be switched off");
    }
    const leftOut = new Set(
      plan.changes.filter((row) => row.kind === "mcp" && row.target === target.name)
        .flatMap(({ name, status }) => status === "unsupported" || status === "remove" ? name : []),
    );
    const names = [...library.items.keys(), ...library.extraNames ?? []]
      .concat(lower.flatMap(({ key }) => Object.keys(ledger.slots(key))));
    for (const name of new Set(names)) {
      if (own.some((layer) => after(layer, name) !== undefined) || !isUnwanted(name, leftOut.has(name))) continue;
      set(main, name, off, "switched off, or it would start the default account's");
      ledger.set([main.key, name], { label: LABEL });
    }
  };
}
