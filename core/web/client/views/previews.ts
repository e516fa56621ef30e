import { useRef } from "preact/hooks";
import type { Cell, Row } from "../../../app/overview/rows.ts";
import type { Previewed } from "../../../app/previews.ts";
import type { Scope } from "../calls.ts";
import { useCall } from "../live.ts";
import { idOf } from "../words.ts";

/** Looks up both sides of a cell of these rows. Those already known stay while more are loaded. */
export function usePreviews(scope: Scope, rows: Row[]): (row: Row, cell: Cell) => Previewed | undefined {
  const known = useRef<Previewed[]>([]);
  known.current = useCall("previews", { ...scope, items: rows.map(idOf) }).data ?? known.current;
  return (row, cell) => known.current.find((one) => one.target === cell.target && idOf(one) === idOf(row));
}
