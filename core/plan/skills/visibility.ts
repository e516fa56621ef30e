// Agents also read each other's skill folders. These notes say where that makes a difference.

import { isInside, realPath } from "../../host/files.ts";
import { dirname } from "../../model/paths.ts";
import type { Change } from "../../model/plan.ts";
import { type Context, warn } from "../board.ts";

const PRESENT = ["add", "update", "pull", "unchanged", "equivalent"];

export function warnOfVisibility(context: Context): void {
  const matters = ({ kind, status }: Change): boolean =>
    kind === "skill" && (status === "add" || status === "disabled" || status === "remove");
  if (!context.plan.changes.some(matters)) return;
  const rows = context.plan.changes.filter(({ kind }) => kind === "skill");
  const byFolder = Map.groupBy(rows.filter(({ status }) => PRESENT.includes(status)), ({ path }) => dirname(path));
  const namesIn = (folder: string): Set<string> => new Set(byFolder.get(folder)?.map(({ name }) => name));

  for (const { name: target, layout: { home, skills } } of context.profile.targets) {
    if (!skills) continue;
    const dir = realPath(skills.dir);
    const isNew = (folder: string): boolean => byFolder.get(folder)?.some(({ status }) => status === "add") === true;
    const isChosen = context.profile.manifest.data.setup?.destinations?.[target]?.skillsDir !== undefined;
    if (isNew(dir) && home && !isInside(home, skills.dir) && !isChosen) {
      warn(context, `${dir} is not one account's own: other agents and accounts may find skills there too.`);
    }
    const own = rows.filter((row) => row.target === target);
    for (const other of new Set(skills.alsoReads?.map(realPath))) {
      const there = other === dir ? new Set() : namesIn(other);
      const isOff = ({ status }: Change): boolean => status === "disabled" || status === "remove";
      for (const { name } of own.filter((row) => isOff(row) && there.has(row.name))) {
        const remedy = skills.hide ? ' To hide it there too, use "hidden": true.' : "";
        warn(context, `${target}: skill "${name}" is switched off, but it still finds it in ${other}.${remedy}`);
      }
      if (isNew(other) && own.some((row) => !isOff(row) && there.has(row.name))) {
        warn(context, `${target} also reads ${other}, so it finds some skills by two paths.`);
      }
    }
  }
}
