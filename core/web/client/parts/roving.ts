import type { RefObject } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";

interface Roving {
  ref: RefObject<HTMLTableElement | null>;
  onKeyDown(event: KeyboardEvent): void;
  onFocusIn(event: FocusEvent): void;
}

const STEPS: Record<string, number> = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -1, ArrowDown: 1 };

/** Makes a table's thousands of buttons one stop for Tab. The arrow keys move among them. */
export function useRovingFocus(): Roving {
  const ref = useRef<HTMLTableElement>(null);
  const stop = useRef<HTMLElement | null>(null);
  function moveStop(next: HTMLElement | null | undefined): void {
    if (stop.current) stop.current.tabIndex = -1;
    stop.current = next ?? null;
    if (next) next.tabIndex = 0;
  }
  useLayoutEffect(() => {
    if (!stop.current?.isConnected) moveStop(ref.current?.querySelector<HTMLElement>("[tabindex]"));
  });

  function onKeyDown(event: KeyboardEvent): void {
    const [step, from] = [STEPS[event.key], event.target as HTMLElement];
    if (!step || event.altKey) return;
    event.preventDefault();
    const within = (
      parent?: Element | null,
    ): HTMLElement[] => [...parent?.querySelectorAll<HTMLElement>("button") ?? []];
    const [cell, row] = [from.closest("td")!, from.closest("tr")!];
    if (/Left|Right/.test(event.key)) return within(row)[within(row).indexOf(from) + step]?.focus();
    const { rows } = ref.current!;
    for (let at = row.rowIndex + step; rows[at]; at += step) {
      const buttons = within(rows[at].cells[cell.cellIndex] ?? rows[at].cells[0]);
      if (buttons.length > 0) return (buttons[within(cell).indexOf(from)] ?? buttons[0]).focus();
    }
  }
  return { ref, onKeyDown, onFocusIn: ({ target }) => moveStop(target as HTMLElement) };
}
