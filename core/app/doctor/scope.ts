// Which agents, and which project, a check-up is about.

import { shellWord } from "../../formats/shell.ts";
import { realPath } from "../../host/files.ts";
import { workingTreeOf } from "../../host/git_tracking.ts";
import type { Plan } from "../../model/plan.ts";
import { type Context, isSelected } from "../../plan/board.ts";
import { planSync } from "../../plan/make_plan.ts";
import { loadManifest, type Manifest, parseManifest, requireManifest } from "../../sources/manifest.ts";
import { profilesOf } from "../../sources/profile.ts";
import { findProject } from "../../sources/project.ts";
import { trustedProjects } from "../../store/trust.ts";
import { listAdapters } from "../plugins.ts";
import { readProfile } from "../read_profile.ts";
import type { Scope, Session } from "../session.ts";
import { sync } from "../sync.ts";
import { type Finding, finding, type Subject } from "./finding.ts";

export interface Opened {
  subject: Subject;
  /** Missing when the manifest's profiles play no part. */
  profile?: string;
  /** Each with the flags that select it on the command line. */
  plans: [Plan, flags: string][];
  /** What is wrong with the targets themselves. */
  notes: Finding[];
}

export async function openScope(session: Session, scope: Scope): Promise<Opened> {
  const { workspace } = session;
  const project = projectIn(session, scope);
  const { manifest, isOwn } = await manifestFor(session, scope);
  const selection = { manifest, profile: scope.profile, targets: scope.targets };
  const { plan, interrupted, seen: { context, notes } } = await readProfile(session, selection, async (context) => {
    const notes = notesOn(context, isOwn);
    if (isOwn) await planSync(context);
    return { context, notes };
  });
  if (interrupted) {
    const remedy = "The next sync finishes it or takes it back: agb sync";
    notes.push(
      finding("warn", [], { code: "interrupted", where: workspace.backups, message: "a sync was cut short", remedy }),
    );
  }
  const { profile } = context;
  const targets = profile.targets.filter(({ name }) => isSelected(context, name));
  const subject = { workspace, targets, project, profile: isOwn || !scope.project ? profile : undefined };
  const hasSeveral = Object.keys(profilesOf(manifest)).length > 1;
  const plans: Opened["plans"] = [[plan, hasSeveral ? ` --profile ${shellWord(profile.name)}` : ""]];
  if (project && (scope.project || trustedProjects(workspace).has(project))) {
    plans.push([await planProject(session, subject), ` --project ${shellWord(project)}`]);
  }
  return { subject, plans, notes, profile: isOwn ? profile.name : undefined };
}

function notesOn(context: Context, isOwn: boolean): Finding[] {
  const { profile } = context;
  const broken = profile.broken.filter(({ name }) => isSelected(context, name));
  const strays = context.strays.map((problem) => finding("warn", [], { ...problem, where: profile.manifest.path }));
  return [...broken.map(({ name, problem }) => finding("fail", [name], problem)), ...isOwn ? strays : []];
}

/** A project's targets have their agents' default names, whichever accounts are looked at. */
async function planProject(session: Session, { project, targets }: Subject): Promise<Plan> {
  const { plan } = await sync(session, { project, dryRun: true });
  const wanted = new Set(targets.map(({ adapter }) => adapter.target ?? adapter.id));
  return { ...plan, changes: plan.changes.filter(({ target }) => wanted.has(target)) };
}

/** The named project, else the repository around the current folder, else that folder. The home is none. */
function projectIn({ workspace: { environment } }: Session, { project }: Scope): string | undefined {
  if (project) return findProject(environment, project);
  const cwd = realPath(environment.cwd);
  return [workingTreeOf(cwd), cwd].find((folder) => folder && folder !== environment.home);
}

/** The manifest, with a profile of the installed agents if it has none or only a project is asked about. */
async function manifestFor(session: Session, scope: Scope): Promise<{ manifest: Manifest; isOwn: boolean }> {
  const { manifest: path } = session.workspace;
  const onDisk = loadManifest(path);
  const hasProfile = onDisk !== undefined && Object.keys(profilesOf(onDisk)).length > 0;
  if (scope.profile || (hasProfile && !scope.project)) {
    return { manifest: onDisk ?? requireManifest(path), isOwn: true };
  }

  const installed = (await listAdapters(session)).flatMap(({ installed, target }) => installed ? target! : []);
  const known = [...installed, ...Object.keys(onDisk?.data.accounts ?? {})];
  const builtIn = session.adapters.map(({ id, target }) => target ?? id);
  // A project may be checked on a machine that has no agent, as in CI.
  const asked = builtIn.filter((name) => scope.targets?.includes(name) || (known.length === 0 && scope.project));
  const targets = [...new Set([...known, ...asked])];
  const setup = { version: 1, ...onDisk?.raw.setup as object, profiles: { installed: { targets } } };
  return { manifest: parseManifest(path, JSON.stringify({ ...onDisk?.raw, setup })), isOwn: false };
}
