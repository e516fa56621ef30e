import { join } from "@std/path";
import { sha256 } from "../formats/sha256.ts";
import { filePrint, printAt } from "../host/tree.ts";
import { canonical, type JsonObject, mapValues, sameValue, valueAt } from "../model/json.ts";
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

export function trustsEntry(trust: Trust | undefined, name: string, entry: JsonObject): boolean {
  return valueAt(trust?.servers, [name]) === sha256(canonical(entry));
}

export function fingerprints(entries: Record<string, JsonObject>): Record<string, string> {
  return mapValues(entries, (entry) => sha256(canonical(entry)));
}

/** The step that stores a project's trust, or takes it away. */
export function trustSteps(workspace: Workspace, project: string, trust: Trust | undefined): Step[] {
  const [path, file, key] = [pathOf(workspace), load(workspace), toPortable(workspace, project)];
  if (sameValue(file.projects[key], trust)) return [];
  const text = `${JSON.stringify({ ...file, projects: { ...file.projects, [key]: trust } }, null, 2)}\n`;
  return [{ op: "put", path, before: printAt(path), after: filePrint(text), content: { text } }];
}
