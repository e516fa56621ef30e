import type { VNode } from "preact";
import type { Overview } from "../../../app/overview.ts";
import type { Cell, Row } from "../../../app/overview/rows.ts";
import { Dialog } from "../parts/dialog.tsx";
import { Listing } from "../parts/diff.tsx";
import { explain, Status } from "../parts/status.tsx";
import { isDisputed, isPending, isUnmanaged, KIND_NAMES, targetLabel } from "../words.ts";

const SOURCES = { shared: "The shared folder", profile: "The profile, in the manifest" };

const NEXT_STEPS: [test: (cell: Cell) => boolean, section: string, label: string][] = [
  [isDisputed, "conflicts", "Go to conflicts"],
  [isPending, "pending", "See the pending changes"],
  [isUnmanaged, "import", "Go to import"],
];

export function CellDialog(
  { overview, row, cell, onClose }: { overview: Overview; row: Row; cell: Cell; onClose(): void },
): VNode {
  const [, section, label] = overview.state === "ready" && NEXT_STEPS.find(([test]) => test(cell)) || [];
  return (
    <Dialog
      title={row.name}
      hint={`${KIND_NAMES[row.kind][0]} in ${targetLabel(overview, cell.target)}`}
      onClose={onClose}
    >
      <dl>
        <dt>Status</dt>
        <dd>
          <Status cell={cell} />
        </dd>
        <dt>Why</dt>
        <dd class="lines">{explain(cell)}</dd>
        <dt>Place</dt>
        <dd>
          <code class="path">{cell.path || "None"}</code>
        </dd>
        {row.source && (
          <>
            <dt>Comes from</dt>
            <dd>{SOURCES[row.source]}</dd>
          </>
        )}
        {row.summary && (
          <>
            <dt>{row.fields ? "Definition" : "Description"}</dt>
            <dd>{row.fields ? <Listing label="Definition" lines={row.fields} /> : row.summary}</dd>
          </>
        )}
      </dl>
      {section && (
        <div class="footer">
          <a class="button primary" href={`#/review/${section}`}>{label}</a>
        </div>
      )}
    </Dialog>
  );
}
