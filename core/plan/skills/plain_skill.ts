import { child, lstatOf, readText } from "../../host/files.ts";
import { attempt } from "../../model/problem.ts";

/** Text that YAML can read in one way only: it starts with a word, and has no colon, comment or control character. */
const SENTENCE = '[A-Za-z]+ [A-Za-z][ -"$-9;-~\\xa0-\\u2027]{1,900}';
const PLAIN_FRONT_MATTER = new RegExp(
  `^---\\nname: (?!null\\n|false\\n)[a-z][\\w-]*\\ndescription: ${SENTENCE}\\n(license: ${SENTENCE}\\n)?---\\n`,
);

/** Whether a SKILL.md is so plain that every agent loads it. Any other takes a YAML parser, which is slow to load. */
export function isPlainSkill(folder: string): boolean {
  const file = child(folder, "SKILL.md");
  return attempt(() => lstatOf(file)?.isFile && PLAIN_FRONT_MATTER.test(readText(file) ?? "")) === true;
}
