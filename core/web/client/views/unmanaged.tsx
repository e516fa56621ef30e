import type { VNode } from "preact";
import type { Overview } from "../../../app/overview.ts";
import { call } from "../calls.ts";
import { Card, Empty, ItemName, usePaged } from "../parts/layout.tsx";
import { Action } from "../parts/toast.tsx";
import { idOf, isUnmanaged, rowsWith, targetLabel } from "../words.ts";
import { NoSharedFolder } from "./shared.tsx";

const NEXT = "The next sync passes it on";

export function Unmanaged({ overview }: { overview: Overview }): VNode {
  const { profile, shared } = overview;
  const [rows, more] = usePaged(rowsWith(overview, isUnmanaged), 30);
  if (!shared) return <NoSharedFolder profile={profile} />;
  return (
    <Card
      title="Unmanaged items"
      hint="Importing moves an agent’s own item into the shared folder. A credential in it becomes a variable."
      actions={rows.length > 1 && (
        <Action
          done={`Imported what needs no decision. ${NEXT}`}
          run={() => call("import", { profile, names: [] })}
        >
          Import all
        </Action>
      )}
    >
      <ul class="list">
        {rows.map((row) => (
          <li key={idOf(row)}>
            <div class="grow">
              <ItemName {...row} />
              {row.summary && <p class="hint">{row.summary}</p>}
              <p class="hint">In {row.cells.map(({ target }) => targetLabel(overview, target)).join(", ")}</p>
            </div>
            <div class="actions">
              {[...Map.groupBy(row.cells, ({ path }) => path).values()].map(([{ target }], _, places) => (
                <Action
                  key={target}
                  done={`Imported ${row.name}. ${NEXT}`}
                  run={() => call("import", { profile, names: [idOf(row)], from: target })}
                >
                  {places.length > 1 ? `Import from ${target}` : "Import"}
                </Action>
              ))}
            </div>
          </li>
        ))}
      </ul>
      {more}
      {rows.length === 0 && (
        <Empty icon="check" title="Nothing to import">agb manages everything that your agents have.</Empty>
      )}
    </Card>
  );
}
