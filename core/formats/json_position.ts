import { findNodeAtLocation, type Node, parseTree } from "jsonc-parser";
import { lineAndColumn } from "./failures.ts";
import { withoutBom } from "./scan.ts";

// One file's problems are reported together, so its tree is built once.
let latest: { text: string; root: Node | undefined } | undefined;

/** "line:column" of a key or list element in a JSONC text, or of its nearest parent that exists. */
export function positionOf(text: string, path: readonly (string | number)[]): string {
  const body = withoutBom(text);
  if (latest?.text !== text) latest = { text, root: parseTree(body, [], { allowTrailingComma: true }) };
  let node = latest.root;
  for (const step of path) {
    const child = node && findNodeAtLocation(node, [step]);
    if (!child) break;
    node = child;
  }
  return lineAndColumn(body, (node?.parent?.type === "property" ? node.parent : node)?.offset ?? 0);
}
