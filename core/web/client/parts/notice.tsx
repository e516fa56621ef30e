import type { ComponentChildren, VNode } from "preact";
import type { Problem } from "../../../model/problem.ts";
import { count, sentence } from "../words.ts";
import { Icon } from "./icon.tsx";
import type { Tone } from "./status.tsx";

interface NoticeProps {
  tone: Tone;
  title: string;
  children?: ComponentChildren;
  actions?: ComponentChildren;
}

export function Notice({ tone, title, children, actions }: NoticeProps): VNode {
  return (
    <div class={`notice ${tone}`} role={tone === "bad" ? "alert" : undefined}>
      <Icon name={tone === "good" ? "check" : tone === "busy" ? "info" : "alert"} />
      <div class="grow">
        <strong>{title}</strong>
        <div class="lines">{children}</div>
      </div>
      {actions}
    </div>
  );
}

export function Problems({ problems = [] }: { problems?: Problem[] }): VNode {
  return (
    <>
      {problems.map(({ where, message, remedy }, index) => (
        <Notice key={index} tone="bad" title={where ? message : sentence(message)}>
          {where && <code class="path">{where}</code>}
          {remedy}
        </Notice>
      ))}
    </>
  );
}

export function Warnings({ warnings }: { warnings: string[] }): VNode | null {
  if (warnings.length === 0) return null;
  return (
    <details class="warnings">
      <summary>{count(warnings.length, "note")} from the plan</summary>
      <ul>{warnings.map((warning) => <li key={warning}>{warning}</li>)}</ul>
    </details>
  );
}
