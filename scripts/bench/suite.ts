// What a suite is given and gives back, and how that is printed.

export interface Bench {
  /** The bundle. */
  agb: string;
  /** A folder for this suite alone, which does not exist yet. */
  scratch: string;
}

export type Suite = (bench: Bench) => Report | Promise<Report>;

export interface Report {
  title: string;
  /** The first row is the heading. */
  table: string[][];
  goals: Goal[];
}

export interface Goal {
  name: string;
  /** Missing when a peer could not be run. */
  value: number | undefined;
  bound: "at least" | "at most" | "under";
  limit: number;
  unit: string;
}

export function formatReport({ title, table, goals }: Report): string {
  const goalTable = [["Goal", "Limit", "Measured", "Result"], ...goals.map(goalRow)];
  return [`### ${title}`, markdownTable(table), markdownTable(goalTable)].join("\n\n");
}

/** Three significant digits, or all those before the point. */
export function formatNumber(value: number): string {
  return value >= 100 ? Math.round(value).toLocaleString("en") : value.toPrecision(3);
}

function goalRow({ name, value, bound, limit, unit }: Goal): string[] {
  const start = [name, `${bound} ${limit}${unit}`];
  if (value === undefined) return [...start, "", "not measured"];
  const isMet = { "at least": value >= limit, "at most": value <= limit, under: value < limit }[bound];
  return [...start, formatNumber(value) + unit, isMet ? "met" : "missed"];
}

function markdownTable([heading, ...rows]: string[][]): string {
  const widths = heading.map((_, column) => Math.max(...[heading, ...rows].map((row) => row[column].length)));
  return [heading, widths.map((width) => "-".repeat(width)), ...rows]
    .map((row) => `| ${row.map((cell, column) => cell.padEnd(widths[column])).join(" | ")} |`)
    .join("\n");
}
