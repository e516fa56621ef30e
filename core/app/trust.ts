import { emptyPlan } from "../model/plan.ts";
import { Failure } from "../model/problem.ts";
import type { JsonObject } from "../model/json.ts";
import { describeServer } from "../plan/servers/describe.ts";
import { skillLibrary } from "../plan/skills/library.ts";
import { loadServerList } from "../sources/server_list.ts";
import { type Trust, trustedProjects, trustSteps } from "../store/trust.ts";
import { fingerprints, trustsEntry } from "../store/trust_prints.ts";
import { openProject, type Session } from "./session.ts";
import { type Outcome, transact } from "./transact.ts";

/** What the user is asked to trust. */
export interface Review {
  project: string;
  servers: { name: string; trusted: boolean; lines: string[] }[];
  skills: string[];
  isTrusted: boolean;
  /** Covers exactly what is shown here, even if the files change before it is granted. */
  trust: Trust;
}

export function reviewProject(session: Session, written: string): Review {
  const profile = openProject(session, written);
  const project = profile.project!;
  const known = trustedProjects(session.workspace).get(project);
  const list = loadServerList(profile.sources!.servers);
  if (list.invalid.size > 0) throw new Failure([...list.invalid.values()]);
  const entries: Record<string, JsonObject> = Object.fromEntries(
    [...list.servers].map(([name, { entry }]) => [name, entry]),
  );
  const servers = [...list.servers].map(([name, { server, entry }]) => ({
    name,
    trusted: trustsEntry(known, name, entry),
    lines: describeServer(server, { showsProgram: true }),
  }));
  return {
    project,
    servers,
    skills: [...skillLibrary(session.workspace, profile).items.keys()],
    isTrusted: known?.skills === true && servers.every(({ trusted }) => trusted),
    trust: { skills: true, servers: fingerprints(entries) },
  };
}

/** Grants trust, or with none takes it away. Entries already synced stay in the project. */
export function setTrust({ workspace }: Session, project: string, trust: Trust | undefined): Promise<Outcome> {
  return transact(
    workspace,
    { command: "trust" },
    () => ({ ...emptyPlan(), steps: trustSteps(workspace, project, trust) }),
  );
}
