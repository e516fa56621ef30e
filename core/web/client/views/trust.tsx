import type { VNode } from "preact";
import type { ProjectReview } from "../../../app/project_review.ts";
import type { Receipt } from "../../receipts.ts";
import { call } from "../calls.ts";
import { Listing } from "../parts/diff.tsx";
import { Card, ItemName } from "../parts/layout.tsx";
import { Notice } from "../parts/notice.tsx";
import { Action } from "../parts/toast.tsx";

export function Trust(
  { review: { project, servers, skills, isTrusted, digest, hidesMore } }: { review: ProjectReview },
): VNode {
  const untrusted = servers.filter(({ trusted }) => !trusted);
  if (isTrusted || (servers.length > 0 && untrusted.length + skills.length === 0)) {
    const revoke = <Action done="No longer trusted" run={() => call("revoke", { project })}>Revoke trust</Action>;
    return (
      <Notice tone="good" title={isTrusted ? "You trust this project" : "You trust these servers"} actions={revoke}>
        Trust lapses for a server whose entry changes. Codex and Claude Code still ask their own questions.
      </Notice>
    );
  }
  if (untrusted.length + skills.length === 0) {
    return <Notice tone="busy" title="Nothing to review">A server that you add here is trusted as you add it.</Notice>;
  }

  async function trustAndSync(): Promise<Receipt> {
    const trusted = await call("trust", { project, digest });
    if (!trusted.applied) return trusted;
    // An undo would take back the sync and leave the trust.
    return { ...await call("sync", { project, skipConflicts: true }), id: undefined };
  }
  return (
    <Card
      title="Review before you trust it"
      hint="Agents will run these as you, and a repository can be anyone’s."
      actions={<Action class="primary" done="Trusted and synced" run={trustAndSync}>Trust and sync</Action>}
    >
      <ul class="list whole">
        {untrusted.map(({ name, lines }) => (
          <li key={name} class="stack">
            <ItemName kind="mcp" name={name} />
            <Listing label={name} lines={lines} />
          </li>
        ))}
        {skills.map((name) => (
          <li key={name}>
            <ItemName kind="skill" name={name} />
          </li>
        ))}
        {hidesMore && (
          <li class="stack">
            <Notice tone="warn" title="Part of what would run is masked">
              It may be a credential, so it is not sent to the browser. Unless you wrote it, read it first with{" "}
              <code>agb trust {project}</code>.
            </Notice>
          </li>
        )}
      </ul>
    </Card>
  );
}
