import type { VNode } from "preact";
import { type DiffLine, diffLines } from "../../../formats/line_diff.ts";

/** Lines that are the same on both sides and further than this from a change are left out. */
const CONTEXT = 2;

type Line = DiffLine | [gap: "⋯", text: ""];

const LOOKS = { "+": "good", "-": "bad", " ": "", "⋯": "quiet" };

function shortened(lines: Line[]): Line[] {
  const isNear = (index: number): boolean =>
    lines.length < 12 || lines.slice(Math.max(0, index - CONTEXT), index + CONTEXT + 1).some(([sign]) => sign !== " ");
  return lines.flatMap((line, index): Line[] =>
    isNear(index) ? [line] : index === 0 || isNear(index - 1) ? [["⋯", ""]] : []
  );
}

function Lines({ label, lines }: { label: string; lines: Line[] }): VNode {
  return (
    <pre class="code" tabIndex={0} role="group" aria-label={label}>
      {lines.map(([sign, text], index) => <span key={index} class={LOOKS[sign]}>{sign === "-" ? "−" : sign} {text}</span>)}
      {lines.length === 0 && <span class="quiet">Nothing</span>}
    </pre>
  );
}

export function Listing({ label, lines }: { label: string; lines: string[] }): VNode {
  return (
    <pre class="code" tabIndex={0} role="group" aria-label={label}>
      {lines.map((text, index) => <span key={index}>{text}</span>)}
    </pre>
  );
}

export function Diff({ before, after }: { before: string[]; after: string[] }): VNode {
  const lines = diffLines(before, after);
  if (lines.every(([sign]) => sign === " ")) {
    return <p class="hint">The difference is in masked values or in form.</p>;
  }
  return <Lines label="Changes" lines={shortened(lines)} />;
}

/** One side of a comparison, with the lines marked that the other side lacks. */
export function Side({ label, lines, other }: { label: string; lines: string[]; other: string[] }): VNode {
  return <Lines label={label} lines={shortened(diffLines(other, lines).filter(([sign]) => sign !== "-"))} />;
}
