import { nameIn, readSkillDocument } from "../../formats/front_matter.ts";
import { child, lstatOf, readText } from "../../host/files.ts";
import { attempt, Failure } from "../../model/problem.ts";
import { SKILL_FLAWS, type SkillFlaw } from "../../model/skill_flaws.ts";
import { type Context, warn } from "../board.ts";
import type { SkillLibrary } from "./library.ts";

export interface Inspection {
  text: string;
  /** From the front matter. */
  name?: string;
  flaws: SkillFlaw[];
}

/** What a SKILL.md holds, or why it cannot be read. */
export function inspectSkill(file: string): Inspection | Failure {
  return attempt(() => {
    const text = readText(file) ?? "";
    const { fields, flaws } = readSkillDocument(text);
    if (lstatOf(file)?.isSymlink) flaws.push("linked-file");
    return { text, name: nameIn(fields), flaws };
  });
}

/** Warns of the skills among `rows` that one of the profile's agents would be given and then never load. */
export function warnOfFrontMatter(context: Context, library: SkillLibrary, rows: { name: string }[]): void {
  const { targets, copies } = context.profile;
  for (const name of new Set(rows.map((row) => row.name))) {
    const given = targets.flatMap((target) => {
      const skill = library.forTarget(name, target.name, library.items.get(name)?.value);
      return typeof skill === "object" ? { target, skill } : [];
    });
    for (const [from, takers] of Map.groupBy(given, ({ skill }) => skill.from)) {
      const found = inspectSkill(child(from, "SKILL.md"));
      const file = child(takers[0].skill.path, "SKILL.md");
      if (found instanceof Failure) {
        warn(context, `Skill "${name}" may not load: ${file}: ${found.problems[0].message}.`);
      }
      for (const flaw of found instanceof Failure ? [] : found.flaws) {
        // A copy holds a real file in place of a link.
        const skippers = takers.filter(({ target: { layout: { skills } } }) =>
          skills?.rejects?.includes(flaw) && !(flaw === "linked-file" && (copies || skills.copy))
        );
        const agents = [...new Set(skippers.map(({ target }) => target.adapter.name))].join(", ");
        const [finding, remedy] = SKILL_FLAWS[flaw];
        if (agents) warn(context, `${agents} will not load skill "${name}": ${file} ${finding}. ${remedy}`);
      }
    }
  }
}
