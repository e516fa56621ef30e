import { hash } from "../../formats/hash.ts";

const LONGEST_NAME = 64;

/** A name `PREFIX__PART__PART` for each list of parts. One that clashes or is too long ends in a short hash. */
export function dynamicNames(prefix: string, tools: string[][]): string[] {
  const names = tools.map((parts) =>
    [prefix, ...parts.map((part) => part.toLowerCase().replace(/\W/g, "_"))].join("__")
  );
  const alike = Map.groupBy(names, (name) => name);
  return names.map((name, index) =>
    name.length <= LONGEST_NAME && alike.get(name)!.length === 1
      ? name
      : `${name.slice(0, LONGEST_NAME - 9)}_${hash(tools[index].join("\0")).slice(0, 8)}`
  );
}
