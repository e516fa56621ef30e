import type { VNode } from "preact";
import { refresh, useCall } from "../live.ts";
import { Card, Empty, Pending, usePaged } from "../parts/layout.tsx";
import { Tag } from "../parts/status.tsx";
import { sentence } from "../words.ts";

export function Doctor({ profile }: { profile?: string }): VNode {
  const { data, problems } = useCall("doctor", { profile });
  const [findings, more] = usePaged(data?.findings ?? [], 30);
  return (
    <Card
      title="Doctor"
      hint="What would make an agent silently ignore something. No server is started for this."
      actions={<button type="button" onClick={refresh}>Check again</button>}
    >
      {!data && <Pending problems={problems} />}
      <ul class="list">
        {findings.map(({ level, targets, places, message, remedy }, index) => (
          <li key={index} class="finding">
            {level === "fail"
              ? <Tag tone="bad" icon="alert" label="Fails" />
              : <Tag tone="warn" icon="info" label="Warning" />}
            <div class="grow">
              <h3>
                {sentence(message)} <span class="kind">{targets.join(", ")}</span>
              </h3>
              {places.map((place) => <code key={place} class="path">{place}</code>)}
              <p class="lines">{remedy}</p>
            </div>
          </li>
        ))}
      </ul>
      {more}
      {data?.findings.length === 0 && (
        <Empty icon="check" title="Nothing is wrong">
          To connect to each server as well, run <code>agb doctor --live</code>.
        </Empty>
      )}
    </Card>
  );
}
