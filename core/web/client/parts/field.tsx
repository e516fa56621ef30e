import type { VNode } from "preact";
import { useId } from "preact/hooks";
import { Icon } from "./icon.tsx";

interface FieldProps {
  label: string;
  name: string;
  hint?: string;
  error?: string;
  placeholder?: string;
  /** Makes it a box of this many lines. */
  rows?: number;
  autofocus?: boolean;
  /** Without it, the field keeps its own text. */
  value?: string;
  onInput?(value: string): void;
}

export function Field({ label, hint, error, rows, onInput, ...rest }: FieldProps): VNode {
  const id = useId();
  const control = {
    ...rest,
    id,
    "aria-invalid": error !== undefined,
    "aria-describedby": `${id}-note`,
    // What is typed may be a credential, which neither a form's history nor a spelling service should get.
    autocomplete: "off",
    spellcheck: false,
    onInput: ({ currentTarget }: { currentTarget: { value: string } }) => onInput?.(currentTarget.value),
  };
  return (
    <div class="field">
      <label for={id}>{label}</label>
      {rows ? <textarea rows={rows} {...control} /> : <input type="text" {...control} />}
      <div id={`${id}-note`}>
        {error && (
          <p class="error" role="alert">
            <Icon name="alert" />
            {error}
          </p>
        )}
        {hint && !error && <p class="hint">{hint}</p>}
      </div>
    </div>
  );
}
