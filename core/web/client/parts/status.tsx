import type { VNode } from "preact";
import type { Cell } from "../../../app/overview/rows.ts";
import { sentence } from "../words.ts";
import { Icon, type IconName } from "./icon.tsx";

export type Tone = "good" | "busy" | "warn" | "bad" | "quiet";
type Look = [label: string, icon: IconName, tone: Tone, meaning: string];

const LOOKS: Record<Cell["status"], Look> = {
  unchanged: ["Synced", "check", "good", "agb put it there, and it is up to date."],
  shared: ["Shared", "equal", "quiet", "Another agent’s copy serves this one too."],
  equivalent: ["Present", "equal", "good", "The same thing was already there, so agb leaves it alone."],
  add: ["To add", "plus", "busy", "The next sync gives it to this agent."],
  update: ["To update", "sync", "busy", "The next sync updates it in this agent."],
  remove: ["To remove", "minus", "busy", "The next sync takes it out of this agent."],
  pull: ["To pull", "back", "busy", "It changed in this agent. The next sync passes that on to the others."],
  disabled: ["Off", "off", "quiet", "It is switched off for this agent."],
  orphaned: ["Orphaned", "clock", "warn", "agb put it there, but it has left the profile."],
  unsupported: ["Unsupported", "close", "warn", "This agent cannot express it, so it is left out."],
  held: ["Held", "lock", "warn", "It stays as it is until you decide."],
  conflict: ["Conflict", "alert", "bad", "It needs a decision."],
  unmanaged: ["Unmanaged", "ring", "quiet", "It is this agent’s own. Import it to share it."],
};

const HIDDEN: Look = [
  "Hidden",
  "off",
  "quiet",
  "It is in a folder that this agent reads, and its own switch hides it.",
];

type Standing = Pick<Cell, "status" | "on" | "reason">;

function lookOf({ status, on }: Standing): Look {
  return on === false && ["unchanged", "shared", "equivalent"].includes(status) ? HIDDEN : LOOKS[status];
}

/** A status that is not self-explanatory. */
export function needsAttention(cell: Standing): boolean {
  return ["warn", "bad"].includes(lookOf(cell)[2]);
}

export function explain(cell: Standing): string {
  const look = lookOf(cell);
  return cell.reason && look !== HIDDEN ? `${look[3]} ${sentence(cell.reason)}` : look[3];
}

export function Status({ cell }: { cell: Standing }): VNode {
  const [label, icon, tone] = lookOf(cell);
  return <Tag tone={tone} icon={icon} label={label} />;
}

export function Tag({ tone, icon, label }: { tone: Tone; icon: IconName; label: string }): VNode {
  return (
    <span class={`tag ${tone}`}>
      <Icon name={icon} />
      {label}
    </span>
  );
}
