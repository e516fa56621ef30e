import type { VNode } from "preact";
import type { Cell, Row } from "../../../app/overview/rows.ts";
import type { Preview } from "../../../model/plan.ts";
import { call } from "../calls.ts";
import { Side } from "../parts/diff.tsx";
import { Card, Empty, ItemName, usePaged } from "../parts/layout.tsx";
import { Status } from "../parts/status.tsx";
import { Action } from "../parts/toast.tsx";
import { idOf, isDisputed, rowsWith, sentence, targetLabel } from "../words.ts";
import type { Scoped } from "./pending.tsx";
import { usePreviews } from "./previews.ts";

export function Conflicts({ overview, scope }: Scoped): VNode {
  const [rows, more] = usePaged(rowsWith(overview, isDisputed), 10);
  const previewOf = usePreviews(scope, rows);
  return (
    <Card title="Conflicts" hint="The version that you do not keep is set aside, so no choice loses anything.">
      <ul class="list">
        {rows.flatMap((row) =>
          row.cells.map((cell) => (
            <li key={`${idOf(row)} ${cell.target}`} class="stack">
              <ItemName {...row} />
              <p class="hint lines">
                <Status cell={cell} /> in {targetLabel(overview, cell.target)}. {sentence(cell.reason ?? "")}
                {looksAlike(previewOf(row, cell)) && " The difference is in masked values or in form."}
              </p>
              {cell.canResolve && <Choice {...{ overview, scope, row, cell }} preview={previewOf(row, cell)} />}
            </li>
          ))
        )}
      </ul>
      {more}
      {rows.length === 0 && (
        <Empty icon="check" title="No conflicts">
          When an item is changed differently in two places, both versions appear here side by side.
        </Empty>
      )}
    </Card>
  );
}

function looksAlike(preview: Preview | undefined): boolean {
  return preview !== undefined && preview.agent.join("\n") === preview.library.join("\n");
}

function Choice({ overview, scope, row, cell, preview }: Scoped & { row: Row; cell: Cell; preview?: Preview }): VNode {
  const { target, status, path } = cell;
  const owner = scope.project ? "project’s" : row.source === "profile" ? "profile’s" : "shared";
  const way = (label: string, keep: string, allowLiteral = false): VNode => (
    <Action
      done={`Settled ${row.name}`}
      run={() => call("resolve", { ...scope, name: idOf(row), keep, allowLiteral })}
    >
      {label}
    </Action>
  );
  const isHeld = status === "held";
  return (
    <div class="sides">
      <h4>The {owner} version</h4>
      {preview ? <Side label={`The ${owner} version`} lines={preview.library} other={preview.agent} /> : <div />}
      <div class="actions">
        {way(isHeld && !row.source ? `Leave it to ${target}` : `Keep the ${owner} version`, "library")}
      </div>
      <h4>
        {targetLabel(overview, target)} <code class="path">{path}</code>
      </h4>
      {preview ? <Side label={`The version in ${target}`} lines={preview.agent} other={preview.library} /> : <div />}
      <div class="actions">
        {way(isHeld ? "Share with a variable" : `Keep ${target}’s version`, target)}
        {isHeld && way("Share the value itself", target, true)}
      </div>
    </div>
  );
}
