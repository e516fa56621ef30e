import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { Overview } from "../../../app/overview.ts";
import type { Cell, Row } from "../../../app/overview/rows.ts";
import type { Kind } from "../../../model/plan.ts";
import { call } from "../calls.ts";
import { usePaged } from "../parts/layout.tsx";
import { useRovingFocus } from "../parts/roving.ts";
import { explain, needsAttention, Status } from "../parts/status.tsx";
import { tellFailure, tellReceipt } from "../parts/toast.tsx";
import { idOf, KIND_NAMES, sentence, targetLabel } from "../words.ts";
import { CellDialog } from "./cell_dialog.tsx";

interface GridProps {
  overview: Overview;
  rows: Row[];
}

type Opened = [id: string, target: string];

export function Grid({ overview, rows }: GridProps): VNode {
  const [opened, open] = useState<Opened | undefined>(undefined);
  const row = opened && overview.rows.find((row) => idOf(row) === opened[0]);
  const cell = row?.cells.find(({ target }) => target === opened![1]);
  return (
    <div class="card grid">
      <table aria-label="Items by agent. The arrow keys move between cells." {...useRovingFocus()}>
        <thead>
          <tr>
            <th scope="col">Item</th>
            {overview.targets.map(({ name, agent }) => (
              <th key={name} scope="col">
                {agent} <code>{name}</code>
              </th>
            ))}
          </tr>
        </thead>
        {(Object.keys(KIND_NAMES) as Kind[]).map((kind) => (
          <Group
            key={kind}
            overview={overview}
            rows={rows.filter((row) => row.kind === kind)}
            open={open}
          />
        ))}
      </table>
      {row && cell && <CellDialog overview={overview} row={row} cell={cell} onClose={() => open(undefined)} />}
    </div>
  );
}

function Group({ overview, rows, open }: GridProps & { open(opened: Opened): void }): VNode | null {
  const [shown, more] = usePaged(rows, 20);
  if (rows.length === 0) return null;
  const columns = overview.targets.length + 1;
  return (
    <tbody>
      <tr class="group">
        <th scope="rowgroup" colSpan={columns}>
          {KIND_NAMES[rows[0].kind][1]} <span>{rows.length}</span>
        </th>
      </tr>
      {shown.map((row) => (
        <tr key={row.name}>
          <th scope="row" title={row.summary}>
            {row.name}
            {row.summary && <small class={row.kind}>{row.summary}</small>}
          </th>
          {overview.targets.map(({ name }) => {
            const cell = row.cells.find(({ target }) => target === name);
            if (!cell) return <td key={name} class="none">–</td>;
            return (
              <td key={name}>
                <div class="cell">
                  {cell.on !== undefined && <Switch overview={overview} row={row} cell={cell} />}
                  <button type="button" tabIndex={-1} title={explain(cell)} onClick={() => open([idOf(row), name])}>
                    <Status cell={cell} />
                  </button>
                </div>
                {needsAttention(cell) && cell.reason && <small>{sentence(cell.reason)}</small>}
              </td>
            );
          })}
        </tr>
      ))}
      {more && (
        <tr>
          <td colSpan={columns} class="rest">{more}</td>
        </tr>
      )}
    </tbody>
  );
}

function Switch({ overview, row: { kind, name }, cell }: { overview: Overview; row: Row; cell: Cell }): VNode {
  // It moves at once, and follows the files again with the first news of them after the write.
  const [moved, move] = useState<{ on: boolean; until?: Cell } | undefined>(undefined);
  const on = moved && (moved.until ?? cell) === cell ? moved.on : cell.on;
  const label = `${name} for ${targetLabel(overview, cell.target)}`;
  async function flip(): Promise<void> {
    if (moved && !moved.until) return;
    move({ on: !on });
    await call("switchItem", {
      profile: overview.profile,
      kind: kind as "mcp" | "skill",
      name,
      target: cell.target,
      on: !on,
    })
      .then((receipt) => tellReceipt(`Switched ${on ? "off" : "on"} ${label}`, receipt), tellFailure);
    move({ on: !on, until: cell });
  }
  return <button type="button" role="switch" tabIndex={-1} aria-checked={on} aria-label={label} onClick={flip} />;
}
