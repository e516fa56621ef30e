import type { VNode } from "preact";
import { useEffect, useRef } from "preact/hooks";
import type { Overview } from "../../app/overview.ts";
import type { Output } from "./calls.ts";
import { link, useCall } from "./live.ts";
import { Badge, Empty, Pending } from "./parts/layout.tsx";
import { Notice } from "./parts/notice.tsx";
import { Toast } from "./parts/toast.tsx";
import { createStore, rememberedStore } from "./store.ts";
import { OverviewView } from "./views/overview.tsx";
import { ProjectsView } from "./views/projects.tsx";
import { ReviewView } from "./views/review.tsx";
import { SharedView } from "./views/shared.tsx";
import { Broken, Welcome } from "./views/start.tsx";
import { isDisputed, isPending, rowsWith } from "./words.ts";

const TITLES: Record<string, string> = {
  overview: "Overview",
  shared: "Shared by the agents",
  projects: "Project MCP servers",
  review: "Review",
};

const fragment = createStore(location.hash);
addEventListener("hashchange", () => fragment.set(location.hash));
const chosenProfile = rememberedStore("profile");

/** `about` is missing if agb did not answer, or did not let this tab in. */
export function App({ about }: { about?: Output<"about"> }): VNode {
  const isLocked = link.use() === "locked";
  if (about && !isLocked) return <Page about={about} />;
  return (
    <main>
      <Empty icon="lock" title={isLocked ? "This page needs its key" : "agb does not answer"} level="h1">
        Run <code>agb ui</code> and open the whole address that it prints. The address is new at each start.
      </Empty>
    </main>
  );
}

function Page({ about }: { about: Output<"about"> }): VNode {
  const [, written, section] = fragment.use().split("/");
  const view = Object.hasOwn(TITLES, written) ? written : "overview";
  const profile = chosenProfile.use() ?? about.profile;
  const loaded = useCall("overview", { profile });
  // Without the last one to fall back on, the profile's menu would vanish under the keyboard while the next loads.
  const last = useRef<Overview | undefined>(undefined);
  const overview = last.current = loaded.data ?? last.current;
  const waiting = overview?.state === "ready" ? rowsWith(overview, (cell) => isPending(cell) || isDisputed(cell)) : [];
  useEffect(() => void (document.title = `${TITLES[view]} · AgentBridge`), [view]);

  function content(overview: Overview): VNode {
    if (view === "projects") return <ProjectsView presets={about.presets} />;
    if (overview.state === "broken") return <Broken overview={overview} />;
    if (overview.state === "new") return <Welcome overview={overview} profile={about.profile} />;
    if (view === "shared") return <SharedView key={overview.profile} overview={overview} presets={about.presets} />;
    return view === "review"
      ? <ReviewView overview={overview} section={section} />
      : <OverviewView overview={overview} />;
  }

  return (
    <>
      <header class="top">
        <span class="brand">
          <img src="/icon.svg" alt="" />
          <span>AgentBridge</span>
        </span>
        <nav aria-label="Views">
          {Object.entries(TITLES).map(([name, title]) => (
            <a key={name} href={`#/${name}`} aria-current={name === view ? "page" : undefined}>
              {title}
              {name === "review" && <Badge number={waiting.length} />}
            </a>
          ))}
        </nav>
        {overview?.profile && (
          <label class="profile">
            <span>Profile</span>
            <select
              value={loaded.data?.profile ?? profile}
              onChange={({ currentTarget }) => chosenProfile.set(currentTarget.value)}
            >
              {overview.profiles.map((name) => <option key={name} value={name}>{name}</option>)}
            </select>
          </label>
        )}
      </header>
      <main>
        {link.use() === "down" && (
          <Notice tone="bad" title="agb does not answer">
            What you see may be out of date. Run <code>agb ui</code> again, and open its new address.
          </Notice>
        )}
        {about.dryRun && (
          <Notice tone="warn" title="Dry run">
            <code>AGB_DRY_RUN</code> is set, so nothing that you do here is written.
          </Notice>
        )}
        {loaded.data ? content(loaded.data) : <Pending problems={loaded.problems} />}
      </main>
      <Toast />
    </>
  );
}
