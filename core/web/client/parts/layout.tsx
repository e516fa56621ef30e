import type { ComponentChildren, VNode } from "preact";
import { useState } from "preact/hooks";
import type { Row } from "../../../app/overview/rows.ts";
import type { Problem } from "../../../model/problem.ts";
import { KIND_NAMES } from "../words.ts";
import { Icon, type IconName } from "./icon.tsx";
import { Problems } from "./notice.tsx";

interface Titled {
  title: string;
  hint?: ComponentChildren;
  actions?: ComponentChildren;
  level?: "h1" | "h2" | "h3";
  children?: ComponentChildren;
}

export function Heading({ title, hint, actions, level: Level = "h1" }: Titled): VNode {
  return (
    <div class="heading">
      <div class="grow">
        <Level>{title}</Level>
        {hint && <p class="hint">{hint}</p>}
      </div>
      <div class="actions">{actions}</div>
    </div>
  );
}

export function Card({ children, ...heading }: Titled): VNode {
  return (
    <section class="card" aria-label={heading.title}>
      <Heading level="h2" {...heading} />
      {children}
    </section>
  );
}

export function Empty({ icon, title, children, level: Level = "h3" }: Titled & { icon: IconName }): VNode {
  return (
    <div class="empty">
      <Icon name={icon} />
      <Level>{title}</Level>
      <p class="hint">{children}</p>
    </div>
  );
}

/** Stands in for what has not loaded. */
export function Pending({ problems }: { problems?: Problem[] }): VNode {
  return problems ? <Problems problems={problems} /> : <p class="loading" role="status">Loading…</p>;
}

export function Badge({ number }: { number: number }): VNode | null {
  return number > 0 ? <span class="badge">{number}</span> : null;
}

export function ItemName({ kind, name }: Pick<Row, "kind" | "name">): VNode {
  return (
    <h3>
      {name} <span class="kind">{KIND_NAMES[kind][0]}</span>
    </h3>
  );
}

export function Time({ time }: { time: string }): VNode {
  const text = new Date(time).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
  return <time dateTime={time}>{text}</time>;
}

export function Search({ label, onInput }: { label: string; onInput(query: string): void }): VNode {
  return (
    <label class="search">
      <Icon name="search" />
      <input
        type="search"
        aria-label={label}
        placeholder={label}
        onInput={(event) => onInput(event.currentTarget.value)}
      />
    </label>
  );
}

/** The start of a long list, and a button for more of it. This keeps the page quick at any size. */
export function usePaged<T>(all: T[], first: number): [shown: T[], more: VNode | false] {
  const [limit, setLimit] = useState(first);
  const more = all.length > limit && (
    <button type="button" class="more" onClick={() => setLimit(limit * 4)}>
      Show more ({all.length - limit} left)
    </button>
  );
  return [all.slice(0, limit), more];
}
