import { filePrint, printAt } from "../host/tree.ts";
import { sameValue } from "../model/json.ts";
import { join } from "../model/paths.ts";
import type { Step } from "../model/plan.ts";
import { readStored } from "./stored_json.ts";
import { fromPortable, toPortable, type Workspace } from "./workspace.ts";

/** What the user has allowed agb to sync in one project. */
export type Trust = {
  /** Set by `agb trust`. Adding a single server trusts only that server. */
  skills?: true;
  /** A fingerprint of each entry as it was when it was trusted. */
  servers: Record<string, string>;
};

interface TrustFile {
  version: number;
  projects: Record<string, Trust>;
}

const pathOf = ({ dir }: Workspace): string => join(dir, "trusted-projects.json");

function load(workspace: Workspace): TrustFile {
  const remedy = "Remove it, and run agb trust again for each project.";
  return { version: 1, projects: {}, ...readStored<TrustFile>(pathOf(workspace), 1, remedy) };
}

export function trustedProjects(workspace: Workspace): Map<string, Trust> {
  return new Map(Object.entries(load(workspace).projects).map(([key, trust]) => [fromPortable(workspace, key), trust]));
}

/** The step that stores a project's trust, or takes it away. */
export function trustSteps(workspace: Workspace, project: string, trust: Trust | undefined): Step[] {
  const [path, file, key] = [pathOf(workspace), load(workspace), toPortable(workspace, project)];
  if (sameValue(file.projects[key], trust)) return [];
  const text = `${JSON.stringify({ ...file, projects: { ...file.projects, [key]: trust } }, null, 2)}\n`;
  return [{ op: "put", path, before: printAt(path), after: filePrint(text), content: { text } }];
}
