import { type Inventory, list, type Listed } from "../../app/list.ts";
import { KINDS } from "../../model/plan.ts";
import { EXIT, type Invocation } from "../command.ts";
import { MARKS, printJson, printWarnings } from "../report.ts";
import { styleOf, table } from "../style.ts";

export function run(invocation: Invocation): Promise<number> {
  return show(invocation, false);
}

export function runForServers(invocation: Invocation): Promise<number> {
  return show(invocation, true);
}

async function show(invocation: Invocation, serversOnly: boolean): Promise<number> {
  const { flags: { profile, project, target: targets }, session } = invocation;
  return printInventory(invocation, await list(session, { profile, project, targets, serversOnly }));
}

function printInventory(invocation: Invocation, inventory: Inventory): number {
  const { items, targets, warnings } = inventory;
  if (invocation.flags.json) {
    printJson(invocation, inventory);
    return EXIT.ok;
  }
  const { clean, paint } = styleOf(invocation);
  const columns = [...new Set([...targets.map(({ name }) => name), ...items.map(({ target }) => target)])];
  const sorted = items.toSorted((a, b) => KINDS.indexOf(a.kind) - KINDS.indexOf(b.kind) || (a.name < b.name ? -1 : 1));
  const rows = [...Map.groupBy(sorted, ({ kind, name }) => `${kind}/${name}`).values()].map((cells) => [
    cells[0].kind,
    clean(cells[0].name),
    ...columns.map((column) => labelOf(cells.find(({ target }) => target === column), cells)),
  ]);
  const lines = table([["", "", ...columns], ...rows], "", (cell, row, column) => {
    const mark = column < 2 ? undefined : MARKS[cell.trim() as keyof typeof MARKS];
    return row === 0 ? paint("bold", cell) : mark ? paint(mark[1], cell) : cell;
  });
  invocation.terminal.out(rows.length > 0 ? lines.join("\n") : "No agent has anything yet.");
  printWarnings(invocation, warnings);
  if (items.some(({ status }) => status === "unmanaged")) {
    invocation.terminal.out(`\nTo share what is unmanaged: agb ${inventory.profile ? "import [NAME]" : "init"}`);
  }
  return EXIT.ok;
}

function labelOf(cell: Listed | undefined, row: Listed[]): string {
  const covering = cell?.status === "shared" &&
    row.find(({ path, status }) => path === cell.path && status !== "shared");
  const status = (covering || cell)?.status ?? "-";
  return status === "unchanged" ? "synced" : status;
}
