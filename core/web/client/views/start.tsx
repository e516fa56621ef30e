// What is shown in place of the views while there is no profile to show.

import type { VNode } from "preact";
import type { Overview } from "../../../app/overview.ts";
import { call } from "../calls.ts";
import { useRetry } from "../live.ts";
import { Empty, Heading } from "../parts/layout.tsx";
import { Problems } from "../parts/notice.tsx";
import { Action } from "../parts/toast.tsx";
import { Grid } from "./grid.tsx";

export function Gather({ profile, label }: { profile?: string; label: string }): VNode {
  return (
    <Action class="primary" run={() => call("init", { profile })} done="Gathered. Review the changes, then sync">
      {label}
    </Action>
  );
}

export function Welcome({ overview, profile }: { overview: Overview; profile?: string }): VNode {
  return (
    <>
      <section class="card welcome">
        <img src="/icon.svg" alt="" />
        <h1>Give all your agents one set-up</h1>
        <p>
          agb gathers the servers, skills and instructions that your agents already have into one shared folder. No
          agent’s file changes until you sync, and a server that may hold a credential stays where it is.
        </p>
        <Gather profile={profile} label="Gather my set-up" />
        <p class="hint">
          This is <code>agb init</code>. It writes <code>{overview.manifest}</code>.
        </p>
      </section>
      <Heading level="h2" title="What your agents have now" />
      {overview.rows.length > 0 ? <Grid overview={overview} rows={overview.rows} /> : (
        <div class="card">
          <Empty icon="box" title={overview.targets.length > 0 ? "Nothing yet" : "No agent was found"}>
            You can still set up now, and add agents, servers and skills later.
          </Empty>
        </div>
      )}
    </>
  );
}

export function Broken({ overview }: { overview: Overview }): VNode {
  useRetry();
  return (
    <>
      <Heading title="The set-up cannot be read" hint="Mend it in your editor. This page carries on once you save." />
      <Problems problems={overview.problems} />
    </>
  );
}
