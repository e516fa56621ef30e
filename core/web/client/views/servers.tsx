// The servers of the shared folder, or of a project.

import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { Overview } from "../../../app/overview.ts";
import type { Row } from "../../../app/overview/rows.ts";
import { call, type Output, type Scope } from "../calls.ts";
import { Icon } from "../parts/icon.tsx";
import { Card, Empty, Search, usePaged } from "../parts/layout.tsx";
import { explain, needsAttention, Status, Tag } from "../parts/status.tsx";
import { Action } from "../parts/toast.tsx";
import { isPending, matches } from "../words.ts";
import { AddServer } from "./add_server.tsx";

export type Presets = Output<"about">["presets"];

interface ServersProps {
  overview: Overview;
  scope: Scope;
  presets: Presets;
  /** The names of a project's servers that wait for trust. */
  untrusted?: string[];
}

export function Servers({ overview, scope, presets, untrusted = [] }: ServersProps): VNode {
  const [query, setQuery] = useState("");
  const [isAdding, setAdding] = useState(false);
  const all = overview.rows.filter(({ kind, source }) => kind === "mcp" && source);
  const [shown, more] = usePaged(all.filter((row) => matches(row, query)), 20);
  const actions = (
    <>
      {(all.length > 8 || query) && <Search label="Search servers" onInput={setQuery} />}
      <button type="button" class="primary" onClick={() => setAdding(true)}>
        <Icon name="plus" />Add a server
      </button>
    </>
  );
  return (
    <div class="columns">
      <Card title="MCP servers" hint={`The list in ${scope.project ? ".mcp.json" : "mcp.json"}.`} actions={actions}>
        <ul class="list">
          {shown.map((row) => (
            <Server key={row.name} row={row} scope={scope} isTrusted={!untrusted.includes(row.name)} />
          ))}
        </ul>
        {more}
        {shown.length === 0 && (
          <Empty icon="box" title={query ? "Nothing matches" : "No servers yet"}>
            Add a ready server, or one of your own.
          </Empty>
        )}
      </Card>
      <Card title="Ready servers" hint="Well-known servers, one press away.">
        <ul class="list">
          {presets.map(({ name, description }) => (
            <li key={name}>
              <div class="grow">
                <h3>{name}</h3>
                <p class="hint">{description}</p>
              </div>
              {all.some((row) => row.name === name)
                ? <Tag tone="good" icon="check" label="Added" />
                : (
                  <Action
                    label={`Add ${name}`}
                    done={`Added ${name}`}
                    run={() => call("addPreset", { ...scope, name })}
                  >
                    Add
                  </Action>
                )}
            </li>
          ))}
        </ul>
      </Card>
      {isAdding && <AddServer scope={scope} onClose={() => setAdding(false)} />}
    </div>
  );
}

function Server({ row, scope, isTrusted }: { row: Row; scope: Scope; isTrusted: boolean }): VNode {
  const { name, summary, source, cells } = row;
  const notable = cells.find(needsAttention) ?? cells.find(isPending);
  const alike = cells.filter(({ status }) => status === notable?.status).map(({ target }) => target);
  return (
    <li>
      <div class="grow">
        <h3>{name}</h3>
        <code class="path">{summary}</code>
      </div>
      {!isTrusted && <Tag tone="warn" icon="lock" label="Not trusted" />}
      {isTrusted && notable && (
        <span class="hint" title={explain(notable)}>
          <Status cell={notable} /> in {alike.join(", ")}
        </span>
      )}
      {source === "profile" ? <span class="hint">From the profile</span> : (
        <Action
          class="danger"
          label={`Remove ${name}`}
          done={`Removed ${name}`}
          run={() => call("removeServer", { ...scope, name })}
        >
          Remove
        </Action>
      )}
    </li>
  );
}
