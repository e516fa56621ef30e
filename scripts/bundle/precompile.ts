// Gets the bodies of functions into Deno's code cache.
//
// Deno stores that cache before a module runs, when V8 has compiled little but the top level, so every start would
// compile each function again on its first call. V8 does compile at once a function that stands in parentheses.

import { type AnyNode, parse } from "acorn";

/**
 * Puts the functions that end at the `wanted` offsets in parentheses. Any other would only make the cache slower to
 * load. The methods of classes have no such form, and stay as they are.
 */
export function precompile(code: string, wanted: ReadonlySet<number>): string {
  function print(node: AnyNode, parent?: AnyNode): string {
    const isWanted = wanted.has(node.end);
    if (
      isWanted && node.type === "Property" && node.method && node.value.type === "FunctionExpression" && !node.computed
    ) {
      const { key, value } = node;
      if (!value.generator) return `${print(key, node)}:(${value.async ? "async " : ""}function${print(value, node)})`;
    }
    const isFunctionBody = node.type === "BlockStatement" && parent!.type.includes("Function");
    const hoists = isFunctionBody || node.type === "Program";
    let [hoisted, text, position] = ["", "", node.start];
    for (const child of childrenOf(node)) {
      if (child.start < position) continue; // The key and the value of `{ name }` are one word.
      text += code.slice(position, child.start);
      position = child.end;
      if (hoists && child.type === "FunctionDeclaration" && wanted.has(child.end)) {
        hoisted += `var ${child.id!.name}=(${print(child, node)});`;
        text += ";";
      } else text += print(child, node);
    }
    text += code.slice(position, node.end);
    if (hoists) return isFunctionBody ? `{${hoisted}${text.slice(1)}` : hoisted + text;
    return isWanted && node.type.endsWith("FunctionExpression") && !isMethod(parent!) ? `(${text})` : text;
  }

  const program = parse(code, { ecmaVersion: "latest", sourceType: "module" });
  return print(program) + code.slice(program.end);
}

function childrenOf(node: AnyNode): AnyNode[] {
  return Object.values(node).flat()
    .filter((value): value is AnyNode => typeof value?.type === "string")
    .sort((a, b) => a.start - b.start || b.end - a.end);
}

function isMethod(node: AnyNode): boolean {
  return node.type === "MethodDefinition" || (node.type === "Property" && (node.method || node.kind !== "init"));
}
