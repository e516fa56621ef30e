// The two ways back: undoing a sync, and restoring one item.

import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { Receipt, SyncSummary } from "../../receipts.ts";
import { call } from "../calls.ts";
import { useCall } from "../live.ts";
import { Card, Empty, ItemName, Pending, Time, usePaged } from "../parts/layout.tsx";
import { Tag } from "../parts/status.tsx";
import { Action } from "../parts/toast.tsx";

const DEEDS: Record<string, string> = { add: "Added", update: "Updated", remove: "Removed", pull: "Pulled" };
const ORIGINS: Record<string, string> = { library: "The shared version", earlier: "An earlier shared version" };

export function History(): VNode {
  const { data, problems } = useCall("history", {});
  const next = data?.find(({ undone, command }) => !undone && command !== "undo");
  return (
    <Card title="History" hint="The last 50 writes, from here or the command line. Each undo goes one further back.">
      {!data && <Pending problems={problems} />}
      <ul class="list">{data?.map((sync) => <Past key={sync.id} sync={sync} isNext={sync === next} />)}</ul>
      {data?.length === 0 && <Empty icon="clock" title="No sync yet">Whatever agb writes is listed here.</Empty>}
    </Card>
  );
}

function Past(
  { sync: { id, time, command, profile, undone, parts }, isNext }: { sync: SyncSummary; isNext: boolean },
): VNode {
  const [isBlocked, setBlocked] = useState(false);
  async function undo(): Promise<Receipt> {
    const receipt = await call("undo", { only: id, skipConflicts: isBlocked });
    setBlocked(!receipt.applied && receipt.problems.length > 0);
    return receipt;
  }
  return (
    <li>
      <div class="grow">
        <h3>
          {command} <span class="kind">{profile?.replace("$home", "~")}</span>
        </h3>
        {parts.map(({ status, names, more, targets }) => (
          <p key={status} class="hint">
            {DEEDS[status]} {names.join(", ")}
            {more > 0 && ` and ${more} more`} {status === "pull" ? "from" : "in"} {targets.join(", ")}
          </p>
        ))}
      </div>
      {undone && <Tag tone="quiet" icon="back" label="Undone" />}
      {isNext && <Action done="Taken back" run={undo}>{isBlocked ? "Undo the rest" : "Undo"}</Action>}
      <Time time={time} />
    </li>
  );
}

export function SetAside({ profile }: { profile?: string }): VNode {
  const { data, problems } = useCall("setAside", {});
  const [items, more] = usePaged(data ?? [], 30);
  return (
    <Card
      title="Set aside"
      hint="What was deleted or replaced. A version that restoring replaces is set aside in turn."
    >
      {!data && <Pending problems={problems} />}
      <ul class="list">
        {items.map(({ id, kind, name, from, time }) => (
          <li key={id}>
            <div class="grow">
              <ItemName kind={kind} name={name} />
              <p class="hint">{Object.hasOwn(ORIGINS, from) ? ORIGINS[from] : `The version in ${from}`}</p>
            </div>
            <Time time={time} />
            <Action
              label={`Restore ${name}`}
              done={`Restored ${name}`}
              run={() => call("restore", { profile, name: id })}
            >
              Restore
            </Action>
          </li>
        ))}
      </ul>
      {more}
      {data?.length === 0 && (
        <Empty icon="box" title="Nothing is set aside">
          An item that you remove or overrule is kept here for good.
        </Empty>
      )}
    </Card>
  );
}
