import type { Overview } from "../../app/overview.ts";
import type { Cell, Row } from "../../app/overview/rows.ts";
import type { Kind } from "../../model/plan.ts";
import type { Problem } from "../../model/problem.ts";

export const KIND_NAMES: Record<Kind, [one: string, several: string]> = {
  mcp: ["Server", "Servers"],
  skill: ["Skill", "Skills"],
  instructions: ["Instructions", "Instructions"],
  memory: ["Memory", "Memory"],
};

export function count(number: number, noun: string): string {
  return `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;
}

/** agb's messages are written to follow a colon. */
export function sentence(text: string): string {
  const capitalised = text.replace(/^(?!agb)[a-z](?=[a-z]* )/, (letter) => letter.toUpperCase());
  return capitalised.replace(/^[^\n]*[\w")]$/, "$&.");
}

export function problemLine({ where, message, remedy = "" }: Problem): string {
  return `${where ? `${where}: ${message}.` : sentence(message)} ${remedy}`;
}

/** Such as "Codex (cx)". */
export function targetLabel({ targets }: Overview, target: string): string {
  return `${targets.find(({ name }) => name === target)?.agent ?? "Account"} (${target})`;
}

/** How the API names an item. */
export function idOf({ kind, name }: Pick<Row, "kind" | "name">): string {
  return `${kind}/${name}`;
}

const PENDING: Cell["status"][] = ["add", "update", "remove", "pull"];

export const isPending = ({ status }: Cell): boolean => PENDING.includes(status);
export const isDisputed = ({ status }: Cell): boolean => status === "conflict" || status === "held";
export const isUnmanaged = ({ status }: Cell): boolean => status === "unmanaged";

/** The rows that have such a cell, with only those cells. */
export function rowsWith({ rows }: Overview, test: (cell: Cell) => boolean): Row[] {
  return rows.filter(({ cells }) => cells.some(test)).map((row) => ({ ...row, cells: row.cells.filter(test) }));
}

export function matches({ name, summary }: Row, query: string): boolean {
  const text = `${name} ${summary ?? ""}`.toLowerCase();
  return query.toLowerCase().split(" ").every((word) => text.includes(word));
}
