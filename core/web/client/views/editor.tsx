import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { Instructions } from "../../../app/instructions.ts";
import { call, problemsOf } from "../calls.ts";
import { useCall } from "../live.ts";
import { Listing } from "../parts/diff.tsx";
import { Field } from "../parts/field.tsx";
import { Card, Pending } from "../parts/layout.tsx";
import { Notice } from "../parts/notice.tsx";
import { tellReceipt } from "../parts/toast.tsx";
import { createStore } from "../store.ts";
import { problemLine } from "../words.ts";

/** What is typed and not saved, by profile, with the revision that it started from. It outlives the view. */
const drafts = createStore(new Map<string, Instructions>());
addEventListener("beforeunload", (event) => drafts.value.size > 0 && event.preventDefault());

export function Editor({ profile }: { profile: string }): VNode {
  const { data: loaded, problems } = useCall("instructions", { profile });
  // What was just saved stands for the file until that has been read again.
  const [saved, setSaved] = useState<(Instructions & { over?: Instructions }) | undefined>(undefined);
  const [error, setError] = useState<string | undefined>(undefined);
  const [isBusy, setBusy] = useState(false);
  const file = saved && saved.over === loaded ? saved : loaded;
  const draft = drafts.use().get(profile);
  const isOvertaken = draft && file && !isBusy && draft.revision !== file.revision;

  function setDraft(next?: Instructions): void {
    const all = new Map(drafts.value);
    if (next) all.set(profile, next);
    else all.delete(profile);
    drafts.set(all);
    setError(undefined);
  }

  async function save(event: Event): Promise<void> {
    event.preventDefault();
    if (!draft || isBusy) return;
    setBusy(true);
    try {
      const { revision, ...receipt } = await call("saveInstructions", { profile, ...draft });
      if (receipt.applied) {
        const { text } = drafts.value.get(profile) ?? draft;
        setSaved({ text: draft.text, revision, over: loaded });
        setDraft(text === draft.text ? undefined : { text, revision });
      }
      tellReceipt("Saved AGENTS.md", receipt);
    } catch (error) {
      setError(problemLine(problemsOf(error)[0]));
    }
    setBusy(false);
  }

  const text = (draft ?? file)?.text ?? "";
  return (
    <Card title="Instructions" hint="Every agent reads these, Claude Code as CLAUDE.md.">
      {!file
        ? <Pending problems={problems} />
        : (
          <form class="body" onSubmit={save} onKeyDown={(event) => isSaveKey(event) && save(event)}>
            {isOvertaken && (
              <Notice tone="warn" title="AGENTS.md changed on disk while you were editing">
                If you save, that version is kept under <a href="#/review/set-aside">Set aside</a>.
                <details>
                  <summary>Show it</summary>
                  <Listing label="The version on disk" lines={file.text.split("\n")} />
                </details>
              </Notice>
            )}
            <Field
              label="AGENTS.md"
              name="text"
              rows={10}
              value={text}
              placeholder="Write what every agent should know, such as how to run the tests."
              hint={text.includes("⟦hidden-")
                ? "Each ⟦hidden-…⟧ stands for what may be a credential, and is put back when you save."
                : undefined}
              error={error}
              onInput={(text) =>
                setDraft(text === file.text && !isBusy ? undefined : { text, revision: (draft ?? file).revision })}
            />
            <div class="footer">
              <span class="hint grow">{draft ? "Not saved yet" : "No unsaved changes"}</span>
              {draft && <button type="button" onClick={() => setDraft()}>Discard</button>}
              <button type="submit" class="primary" aria-disabled={!draft || isBusy}>Save and sync</button>
            </div>
          </form>
        )}
    </Card>
  );
}

function isSaveKey({ key, ctrlKey, metaKey }: KeyboardEvent): boolean {
  return key === "s" && (ctrlKey || metaKey);
}
