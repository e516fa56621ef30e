import { child, lstatOf, readText } from "../../host/files.ts";
import { attempt } from "../../model/problem.ts";

const PLAIN_FRONT_MATTER =
  /^---\nname: (?!(null|false)\n)[a-z][\w-]*\ndescription: [A-Za-z]+ [\w ,.'()/-]{0,900}\n---\n/;

/** Whether a SKILL.md is so plain that every agent loads it. Any other takes a YAML parser, which is slow to load. */
export function isPlainSkill(folder: string): boolean {
  const file = child(folder, "SKILL.md");
  return attempt(() => lstatOf(file)?.isFile && PLAIN_FRONT_MATTER.test(readText(file) ?? "")) === true;
}
