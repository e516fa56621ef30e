import { bold, cyan, dim, green, red, yellow } from "@std/fmt/colors";
import { withTilde } from "../host/environment.ts";
import type { Invocation } from "./command.ts";

const COLOURS = { bold, cyan, dim, green, red, yellow };
export type Colour = keyof typeof COLOURS;

/** Control characters, and those that change the direction of what follows. */
const UNSAFE = /[^\n -~\xa0-\u2029\u202f-\u2065\u206a-\uffff]/g;

export interface Style {
  /** Makes text from files safe for a terminal, and shortens paths under the home. */
  clean(text: string): string;
  paint(colour: Colour, text: string): string;
}

export function styleOf({ terminal, session }: Pick<Invocation, "terminal"> & Partial<Invocation>): Style {
  const shorten = session ? withTilde(session.workspace.environment) : (text: string) => text;
  return {
    clean: (text) => shorten(text).replace(UNSAFE, "\uFFFD"),
    paint: (colour, text) => terminal.hasColour ? COLOURS[colour](text) : text,
  };
}

const WIDEST_PADDING = 40;

/** Lines with their columns aligned. `paint` may colour a cell after it is padded. */
export function table(
  rows: string[][],
  indent = "",
  paint: (cell: string, row: number, column: number) => string = (cell) => cell,
): string[] {
  const widths: number[] = [];
  for (const row of rows) {
    row.forEach((cell, column) =>
      widths[column] = Math.max(widths[column] ?? 0, Math.min(cell.length, WIDEST_PADDING))
    );
  }
  return rows.map((row, index) => {
    const cells = row.map((cell, column) =>
      paint(column < row.length - 1 ? cell.padEnd(widths[column]) : cell, index, column)
    );
    return (indent + cells.join("  ")).trimEnd();
  });
}

export function indented(text: string, indent: string): string {
  return text.replace(/^/gm, indent);
}

export function count(number: number, noun: string): string {
  return `${number} ${noun}${number === 1 ? "" : "s"}`;
}
