import { readSkillDocument } from "../../formats/front_matter.ts";
import { child, lstatOf, readText } from "../../host/files.ts";
import { attempt, Failure } from "../../model/problem.ts";
import { SKILL_FLAWS, type SkillFlaw } from "../../model/skill_flaws.ts";
import { type Context, warn } from "../board.ts";
import type { SkillLibrary } from "./library.ts";

export function flawsOf(folder: string): SkillFlaw[] {
  const file = child(folder, "SKILL.md");
  const text = attempt(() => readText(file));
  const flaws: SkillFlaw[] = text instanceof Failure ? ["invalid-yaml"] : readSkillDocument(text ?? "").flaws;
  return lstatOf(file)?.isSymlink ? [...flaws, "linked-file"] : flaws;
}

/** Warns of the skills among `rows` that would be installed and then never loaded. */
export function warnOfFrontMatter(
  context: Context,
  library: SkillLibrary,
  rows: { name: string; target: string }[],
): void {
  const checked = new Set<string>();
  for (const { name, target } of rows) {
    const skill = library.forTarget(name, target, library.items.get(name)?.value);
    if (typeof skill !== "object" || checked.has(skill.from)) continue;
    checked.add(skill.from);
    for (const [finding, remedy] of flawsOf(skill.from).map((flaw) => SKILL_FLAWS[flaw])) {
      warn(
        context,
        `Some agents will not load skill "${name}": ${child(skill.path, "SKILL.md")} ${finding}. ${remedy}`,
      );
    }
  }
}
