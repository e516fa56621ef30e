import type { VNode } from "preact";
import type { Overview } from "../../../app/overview.ts";
import type { Cell } from "../../../app/overview/rows.ts";
import { call, type Scope } from "../calls.ts";
import { Diff } from "../parts/diff.tsx";
import { Icon } from "../parts/icon.tsx";
import { Card, Empty, ItemName, usePaged } from "../parts/layout.tsx";
import { Status } from "../parts/status.tsx";
import { Action } from "../parts/toast.tsx";
import { idOf, isPending, rowsWith, sentence, targetLabel } from "../words.ts";
import { usePreviews } from "./previews.ts";

export interface Scoped {
  overview: Overview;
  scope: Scope;
}

const isOrphan = ({ status }: Cell): boolean => status === "orphaned";

export function SyncButton({ overview, scope }: Scoped): VNode | null {
  if (rowsWith(overview, isPending).length === 0) return null;
  const skipConflicts = rowsWith(overview, ({ status }) => status === "conflict").length > 0;
  return (
    <Action class="primary" done="Synced" run={() => call("sync", { ...scope, skipConflicts })}>
      <Icon name="sync" />
      {skipConflicts ? "Sync all but conflicts" : "Sync now"}
    </Action>
  );
}

export function PendingChanges({ overview, scope }: Scoped): VNode {
  const [rows, more] = usePaged(rowsWith(overview, (cell) => isPending(cell) || isOrphan(cell)), 20);
  const previewOf = usePreviews(scope, rows);
  const actions = (
    <>
      {rowsWith(overview, isOrphan).length > 0 && (
        <Action
          done="Synced"
          run={() => call("sync", { ...scope, prune: true, skipConflicts: true })}
        >
          Sync and remove orphans
        </Action>
      )}
      <SyncButton overview={overview} scope={scope} />
    </>
  );
  return (
    <Card title="Pending changes" hint="Values are masked unless they are plainly harmless." actions={actions}>
      <ul class="list">
        {rows.map((row) => {
          // Agents that get the very same change are shown together.
          const alike = Map.groupBy(row.cells, (cell) => {
            const preview = previewOf(row, cell);
            return JSON.stringify([cell.status, cell.reason, preview?.agent, preview?.library]);
          });
          return (
            <li key={idOf(row)} class="stack">
              <ItemName {...row} />
              {[...alike].map(([key, cells]) => {
                const [cell] = cells;
                const preview = isOrphan(cell) ? undefined : previewOf(row, cell);
                const sides = preview && [preview.agent, preview.library];
                if (cell.status === "pull") sides?.reverse();
                return (
                  <div key={key} class="stack">
                    <p class="hint">
                      <Status cell={cell} /> {cell.status === "pull" ? "from" : "in"}{" "}
                      {cells.map(({ target }) => targetLabel(overview, target)).join(", ")}
                      {cell.reason && `. ${sentence(cell.reason)}`}
                    </p>
                    {sides && <Diff before={sides[0]} after={sides[1]} />}
                  </div>
                );
              })}
            </li>
          );
        })}
      </ul>
      {more}
      {rows.length === 0 && (
        <Empty icon="check" title="Nothing is pending">When a file changes, what a sync would do appears here.</Empty>
      )}
    </Card>
  );
}
