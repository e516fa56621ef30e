// Running a write, and saying how it went.

import type { ComponentChildren, VNode } from "preact";
import { useState } from "preact/hooks";
import type { Receipt } from "../../receipts.ts";
import { call, problemsOf } from "../calls.ts";
import { refresh } from "../live.ts";
import { createStore } from "../store.ts";
import { count, problemLine } from "../words.ts";
import { Icon } from "./icon.tsx";
import { Notice } from "./notice.tsx";
import type { Tone } from "./status.tsx";

interface Message {
  tone: Tone;
  title: string;
  lines?: string[];
  /** The sync that it can take back. */
  id?: string;
}

const MOST_LINES = 4;
const message = createStore<Message | undefined>(undefined);
// A message stays until it is dismissed or the user moves on, since it may hold the way back.
addEventListener("hashchange", () => message.set(undefined));

export const tell = message.set;

export function tellFailure(error: unknown): void {
  tell({ tone: "bad", title: "That did not work", lines: problemsOf(error).map(problemLine) });
  refresh();
}

export function tellReceipt(done: string, { applied, id, conflicts, warnings, problems }: Receipt): void {
  const left = conflicts > 0 ? [`Still to settle: ${count(conflicts, "conflict")}.`] : [];
  const lines = [...problems.map(problemLine), ...left, ...warnings];
  const tone = applied && conflicts + problems.length === 0 ? "good" : "warn";
  tell({ tone, title: applied ? done : "Nothing was written", lines, id });
  refresh();
}

interface ActionProps {
  run(): Promise<Receipt>;
  /** What to say afterwards. */
  done: string;
  class?: string;
  label?: string;
  children: ComponentChildren;
}

/** A button that writes. It keeps the focus while it is busy, which a disabled one would lose. */
export function Action({ run, done, label, children, class: look }: ActionProps): VNode {
  const [isBusy, setBusy] = useState(false);
  async function press(): Promise<void> {
    if (isBusy) return;
    setBusy(true);
    await run().then((receipt) => tellReceipt(done, receipt), tellFailure);
    setBusy(false);
  }
  return (
    <button type="button" class={look} aria-label={label} aria-disabled={isBusy} onClick={press}>{children}</button>
  );
}

export function Toast(): VNode {
  const shown = message.use();
  const lines = shown?.lines ?? [];
  const actions = (
    <>
      {shown?.id && <Action run={() => call("undo", { only: shown.id! })} done="Taken back">Undo</Action>}
      <button type="button" class="bare" aria-label="Dismiss" onClick={() => tell(undefined)}>
        <Icon name="close" />
      </button>
    </>
  );
  return (
    <div class="toast" role="status">
      {shown && (
        <Notice tone={shown.tone} title={shown.title} actions={actions}>
          {lines.slice(0, MOST_LINES).map((line) => <p key={line}>{line}</p>)}
          {lines.length > MOST_LINES && <p>And {lines.length - MOST_LINES} more.</p>}
        </Notice>
      )}
    </div>
  );
}
