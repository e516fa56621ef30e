// What `agb plan --diff` adds under each row.

import { diffLines } from "../formats/line_diff.ts";
import type { Change, Plan } from "../model/plan.ts";
import type { Style } from "./style.ts";

/** The lines that a change removes and adds, in the order of the text. */
export function changedLines({ clean, paint }: Style, { previews }: Plan, change: Change): string[] {
  const { status } = change;
  const preview = status === "orphaned" || status === "unsupported" ? undefined : previews.get(change)?.();
  if (!preview) return [];
  const { agent, library } = preview;
  const lines = status === "pull" || status === "held" ? diffLines(library, agent) : diffLines(agent, library);
  const changed = lines.filter(([sign]) => sign !== " ");
  if (changed.length === 0) return [paint("dim", "(the difference is in masked values or in form)")];
  return changed.map(([sign, text]) =>
    paint(sign === "+" ? "green" : "red", `${sign} ${clean(text.replaceAll("\t", "    "))}`)
  );
}
