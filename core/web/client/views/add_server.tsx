import type { VNode } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Problem } from "../../../model/problem.ts";
import { call, problemsOf, type Scope } from "../calls.ts";
import { Dialog } from "../parts/dialog.tsx";
import { Field } from "../parts/field.tsx";
import { Notice, Problems } from "../parts/notice.tsx";
import { tellReceipt } from "../parts/toast.tsx";
import { problemLine, sentence } from "../words.ts";

const TYPES = { stdio: "Program", http: "Address (http)", sse: "Address (sse)", json: "Paste JSON" };
type Type = keyof typeof TYPES;

const EXAMPLE = '{ "mcpServers": { "docs": { "url": "https://example.com/mcp" } } }';

const BLANK = { name: "", command: "", args: "", url: "", json: "" };
type Values = typeof BLANK;

/** The field that says what the server is. */
const MAIN_FIELD: Record<Type, keyof Values> = { stdio: "command", http: "url", sse: "url", json: "json" };

function jsonOf(type: Type, { command, args, url, json }: Values): string {
  if (type === "json") return json;
  const lines = args.split("\n").filter((line) => line.trim());
  return JSON.stringify(
    type === "stdio"
      ? { type, command: command.trim(), args: lines.length > 0 ? lines : undefined }
      : { type, url: url.trim() },
  );
}

/** The field that a problem belongs beside, if any. */
function fieldOf(type: Type, { code, where }: Problem): keyof Values | undefined {
  if (code === "bad-name" || code === "name-taken") return "name";
  return code === "blank" || where?.startsWith("JSON") || (code === "invalid" && !where) ? MAIN_FIELD[type] : undefined;
}

export function AddServer({ scope, onClose }: { scope: Scope; onClose(): void }): VNode {
  const [type, setType] = useState<Type>("stdio");
  const [values, setValues] = useState(BLANK);
  const [problems, setProblems] = useState<Problem[]>([]);
  const [isBusy, setBusy] = useState(false);
  const form = useRef<HTMLFormElement>(null);
  useLayoutEffect(() => {
    if (!isBusy) form.current!.querySelector<HTMLElement>("[aria-invalid=true]")?.focus();
  }, [isBusy]);

  async function submit(allowLiteral: boolean): Promise<void> {
    if (isBusy) return;
    const name = values.name.trim();
    const blanks = [
      ...name || type === "json" ? [] : [{ code: "bad-name", message: "give the server a name" }],
      ...values[MAIN_FIELD[type]].trim() ? [] : [{ code: "blank", message: "this cannot be empty" }],
    ];
    setBusy(true);
    try {
      if (blanks.length > 0) return setProblems(blanks);
      const receipt = await call("addServers", { ...scope, name, json: jsonOf(type, values), allowLiteral });
      tellReceipt(`Added ${name || "what you pasted"}`, receipt);
      onClose();
    } catch (error) {
      setProblems(problemsOf(error));
    } finally {
      setTimeout(() => setBusy(false));
    }
  }

  function field(name: keyof Values): { name: string; value: string; error?: string; onInput(value: string): void } {
    const problem = problems.find((problem) => fieldOf(type, problem) === name);
    const where = problem?.where?.replace(/^JSON:(\d+):(\d+)/, "Line $1, column $2");
    return {
      name,
      value: values[name],
      error: problem && problemLine({ ...problem, where }),
      onInput(value) {
        setValues((old) => ({ ...old, [name]: value }));
        setProblems((old) => old.filter((other) => (fieldOf(type, other) ?? name) !== name));
      },
    };
  }

  const literals = problems.filter(({ code }) => code === "literal");
  return (
    <Dialog title="Add a server" hint="A program runs as you, so add only what you trust." onClose={onClose}>
      <form class="body" ref={form} onSubmit={(event) => (event.preventDefault(), submit(false))}>
        <Field
          label="Name"
          hint={type === "json" ? "Needed only if the JSON has none." : "Letters, digits, - and _."}
          autofocus
          {...field("name")}
        />
        <fieldset>
          <legend>Type</legend>
          {(Object.keys(TYPES) as Type[]).map((one) => (
            <label key={one} class="check">
              <input type="radio" name="type" checked={one === type} onChange={() => (setType(one), setProblems([]))} />
              {TYPES[one]}
            </label>
          ))}
        </fieldset>
        {type === "stdio" && <Field label="Program" placeholder="npx" {...field("command")} />}
        {type === "stdio" && (
          <Field label="Arguments, one per line" rows={4} hint="To set variables, paste JSON." {...field("args")} />
        )}
        {MAIN_FIELD[type] === "url" && (
          <Field
            label="Address"
            placeholder="https://example.com/mcp"
            hint="To send headers, paste JSON."
            {...field("url")}
          />
        )}
        {type === "json" && (
          <Field
            label="JSON"
            rows={8}
            placeholder={EXAMPLE}
            hint="One entry or several, as a README gives them. Comments are fine."
            {...field("json")}
          />
        )}
        <Problems problems={problems.filter((problem) => !fieldOf(type, problem) && !literals.includes(problem))} />
        {literals.length > 0 && (
          <div role="alert">
            <Notice
              tone="warn"
              title="This may hold a credential"
              actions={<button type="button" onClick={() => submit(true)}>Add as it is</button>}
            >
              {literals.map(({ message }) => <p key={message}>{sentence(message)}</p>)}
              {scope.project && "A project’s files may be committed. "}
              Write <code>{"${NAME}"}</code> in its place to use a variable.
            </Notice>
          </div>
        )}
        <div class="footer">
          <button type="button" onClick={onClose}>Cancel</button>
          <button type="submit" class="primary" aria-disabled={isBusy}>Add</button>
        </div>
      </form>
    </Dialog>
  );
}
