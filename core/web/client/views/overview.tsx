import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { Overview } from "../../../app/overview.ts";
import { Empty, Heading, Search } from "../parts/layout.tsx";
import { Problems, Warnings } from "../parts/notice.tsx";
import { needsAttention, Tag } from "../parts/status.tsx";
import { count, isDisputed, isPending, matches, rowsWith } from "../words.ts";
import { Grid } from "./grid.tsx";
import { SyncButton } from "./pending.tsx";

export function OverviewView({ overview }: { overview: Overview }): VNode {
  const [query, setQuery] = useState("");
  const [onlyOpen, setOnlyOpen] = useState(false);
  const rows = overview.rows.filter((row) =>
    matches(row, query) && (!onlyOpen || row.cells.some((cell) => isPending(cell) || needsAttention(cell)))
  );
  const [pending, disputed] = [isPending, isDisputed].map((test) => rowsWith(overview, test).length);
  const standing = (
    <>
      {disputed > 0 && (
        <a href="#/review/conflicts">
          <Tag tone="bad" icon="alert" label={`${count(disputed, "item")} to decide on`} />
        </a>
      )}
      {pending > 0 && (
        <a href="#/review/pending">
          <Tag tone="busy" icon="sync" label={`${count(pending, "item")} to sync`} />
        </a>
      )}
      {pending + disputed + overview.problems.length === 0 && <Tag tone="good" icon="check" label="Up to date" />}
      <SyncButton overview={overview} scope={{ profile: overview.profile }} />
    </>
  );
  return (
    <>
      <Heading title="Overview" hint="What each agent has. Choose a status to see why." actions={standing} />
      <Problems problems={overview.problems} />
      <div class="toolbar">
        <Search label="Search servers and skills" onInput={setQuery} />
        <label class="check">
          <input type="checkbox" onChange={({ currentTarget }) => setOnlyOpen(currentTarget.checked)} />
          Only what needs attention
        </label>
        <span class="hint tally" role="status">
          {rows.length < overview.rows.length && `${rows.length} of `}
          {count(overview.rows.length, "item")}
        </span>
      </div>
      {rows.length > 0 ? <Grid overview={overview} rows={rows} /> : (
        <div class="card">
          {overview.rows.length > 0
            ? <Empty level="h2" icon="search" title="Nothing matches">Try fewer words, or clear the filter.</Empty>
            : (
              <Empty level="h2" icon="box" title="No agent has anything yet">
                Start by <a href="#/shared">adding a server or writing instructions</a>.
              </Empty>
            )}
        </div>
      )}
      <Warnings warnings={overview.warnings} />
    </>
  );
}
