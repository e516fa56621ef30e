import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { Overview } from "../../../app/overview.ts";
import { call } from "../calls.ts";
import { Icon } from "../parts/icon.tsx";
import { Card, Empty, Heading, Search, usePaged } from "../parts/layout.tsx";
import { Problems } from "../parts/notice.tsx";
import { tell, tellFailure } from "../parts/toast.tsx";
import { matches } from "../words.ts";
import { Editor } from "./editor.tsx";
import { type Presets, Servers } from "./servers.tsx";
import { Gather } from "./start.tsx";

const TITLE = "Shared by the agents";

export function SharedView({ overview, presets }: { overview: Overview; presets: Presets }): VNode {
  const { profile, shared } = overview;
  if (!shared) {
    return (
      <>
        <Heading title={TITLE} />
        <NoSharedFolder profile={profile} />
      </>
    );
  }
  async function openFolder(): Promise<void> {
    if (await call("openFolder", { profile })) tell({ tone: "good", title: "Opened the shared folder" });
    else tell({ tone: "warn", title: "The folder could not be opened from here", lines: [`It is ${shared}`] });
  }
  const open = (
    <button type="button" onClick={() => openFolder().catch(tellFailure)}>
      <Icon name="folder" />Open shared folder
    </button>
  );
  return (
    <>
      <Heading
        title={TITLE}
        hint={
          <>
            Everything in <code>{shared}</code> goes to every agent. A change here syncs at once.
          </>
        }
        actions={open}
      />
      <Problems problems={overview.problems} />
      <div class="columns">
        <Editor profile={profile!} />
        <Skills overview={overview} />
      </div>
      <Servers overview={overview} scope={{ profile }} presets={presets} />
    </>
  );
}

export function NoSharedFolder({ profile }: { profile?: string }): VNode {
  return (
    <div class="card welcome">
      <Empty level="h2" icon="folder" title="This profile has no shared folder">
        With one, a server, skill or instruction that you add in any agent reaches the others.
      </Empty>
      <Gather profile={profile} label="Make a shared folder" />
    </div>
  );
}

function Skills({ overview }: { overview: Overview }): VNode {
  const [query, setQuery] = useState("");
  const all = overview.rows.filter(({ kind, source }) => kind === "skill" && source === "shared");
  const [shown, more] = usePaged(all.filter((row) => matches(row, query)), 30);
  return (
    <Card
      title="Skills"
      hint="One folder each, in skills/."
      actions={(all.length > 8 || query) && <Search label="Search skills" onInput={setQuery} />}
    >
      <div class="scroll" tabIndex={0} role="group" aria-label="List of skills">
        <ul class="list">
          {shown.map(({ name, summary }) => (
            <li key={name}>
              <div class="grow">
                <h3>{name}</h3>
                <p class="hint">{summary ?? "It has no description, so agents may never pick it."}</p>
              </div>
            </li>
          ))}
        </ul>
        {more}
        {shown.length === 0 && (
          <Empty icon="box" title={query ? "Nothing matches" : "No skills yet"}>
            Put a folder with a SKILL.md there, or run <code>agb skill add</code>.
          </Empty>
        )}
      </div>
    </Card>
  );
}
