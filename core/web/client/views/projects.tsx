import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { call, problemsOf } from "../calls.ts";
import { useCall } from "../live.ts";
import { Field } from "../parts/field.tsx";
import { Icon } from "../parts/icon.tsx";
import { Empty, Heading, Pending } from "../parts/layout.tsx";
import { Problems } from "../parts/notice.tsx";
import { rememberedStore } from "../store.ts";
import { isDisputed, isPending, rowsWith, sentence } from "../words.ts";
import { Conflicts } from "./conflicts.tsx";
import { PendingChanges } from "./pending.tsx";
import { type Presets, Servers } from "./servers.tsx";
import { Trust } from "./trust.tsx";

const chosen = rememberedStore("project");

export function ProjectsView({ presets }: { presets: Presets }): VNode {
  const project = chosen.use();
  return (
    <>
      <Heading
        title="Project MCP servers"
        hint="These apply in one project only, in addition to the shared ones. Antigravity and Pi do not get them."
      />
      <Chooser project={project} />
      {project ? <Project key={project} project={project} presets={presets} /> : (
        <div class="card">
          <Empty level="h2" icon="folder" title="Choose a project">
            Claude Code reads its .mcp.json. agb passes that on to Codex and OpenCode, once you trust it.
          </Empty>
        </div>
      )}
    </>
  );
}

function Chooser({ project }: { project?: string }): VNode {
  const known = useCall("projects", {}).data ?? [];
  const [written, setWritten] = useState(project ?? "");
  const [error, setError] = useState<string | undefined>(undefined);
  async function choose(folder: string): Promise<void> {
    setWritten(folder);
    if (!folder) return setError("Type the path of the project’s folder.");
    try {
      chosen.set(await call("findProject", { project: folder }));
      setError(undefined);
    } catch (error) {
      setError(sentence(problemsOf(error)[0].message));
    }
  }
  return (
    <form class="card body" onSubmit={(event) => (event.preventDefault(), choose(written.trim()))}>
      <div class="chooser">
        <Field
          label="Project folder"
          name="project"
          placeholder="~/code/my-project"
          value={written}
          error={error}
          onInput={(value) => (setWritten(value), setError(undefined))}
        />
        <button type="submit">Open</button>
      </div>
      {known.length > 0 && (
        <div class="actions" role="group" aria-label="Known projects">
          {known.map((folder) => (
            <button
              key={folder}
              type="button"
              aria-pressed={folder === project}
              onClick={() => choose(folder)}
            >
              <Icon name="folder" />
              {folder}
            </button>
          ))}
        </div>
      )}
    </form>
  );
}

function Project({ project, presets }: { project: string; presets: Presets }): VNode {
  const review = useCall("reviewProject", { project });
  const { data: overview, problems } = useCall("overview", { project });
  if (!overview || !(review.data || review.problems)) return <Pending problems={problems} />;
  if (overview.state === "broken") return <Problems problems={overview.problems} />;
  const scope = { project };
  const untrusted = review.data?.servers.flatMap(({ name, trusted }) => trusted ? [] : name) ?? [];
  const isTrusted = !review.problems && untrusted.length === 0 &&
    (review.data!.isTrusted || !review.data!.skills.length);
  return (
    <>
      {review.problems ? <Problems problems={review.problems} /> : <Trust review={review.data!} />}
      {isTrusted && rowsWith(overview, isDisputed).length > 0 && <Conflicts overview={overview} scope={scope} />}
      {isTrusted && rowsWith(overview, isPending).length > 0 && <PendingChanges overview={overview} scope={scope} />}
      <Servers overview={overview} scope={scope} presets={presets} untrusted={untrusted} />
    </>
  );
}
