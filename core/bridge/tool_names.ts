import { hash } from "../formats/hash.ts";

const LONGEST_NAME = 64;
const KEPT_BEFORE_HASH = LONGEST_NAME - 9;

/** A name `PREFIX__PART__PART` for each list of parts. One that clashes or is too long ends in a short hash. */
export function dynamicNames(prefix: string, tools: string[][]): string[] {
  const names = tools.map((parts) => plainName([prefix, ...parts]));
  const alike = Map.groupBy(names, (name) => name);
  return names.map((name, index) =>
    name.length <= LONGEST_NAME && alike.get(name)!.length === 1
      ? name
      : `${name.slice(0, KEPT_BEFORE_HASH)}_${hash(tools[index].join("\0")).slice(0, 8)}`
  );
}

/** Whether a dynamic name could be made of these parts and further ones. */
export function couldName(name: string, firstParts: string[]): boolean {
  return name.startsWith(plainName([...firstParts, ""]).slice(0, KEPT_BEFORE_HASH));
}

function plainName(parts: string[]): string {
  return parts.join("__").toLowerCase().replace(/\W/g, "_");
}
