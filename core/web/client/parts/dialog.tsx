import type { ComponentChildren, VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { Icon } from "./icon.tsx";
import { Heading } from "./layout.tsx";

interface DialogProps {
  title: string;
  hint?: string;
  onClose(): void;
  children: ComponentChildren;
}

/** Modal for as long as it is rendered. The browser keeps the focus inside, and gives it back afterwards. */
export function Dialog({ title, hint, onClose, children }: DialogProps): VNode {
  const element = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => {
    const dialog = element.current!;
    dialog.showModal();
    return () => dialog.close();
  }, []);
  const close = (
    <button type="button" class="bare" aria-label="Close" onClick={onClose}>
      <Icon name="close" />
    </button>
  );
  return (
    <dialog ref={element} aria-label={title} onClose={onClose}>
      <Heading level="h2" title={title} hint={hint} actions={close} />
      {children}
    </dialog>
  );
}
