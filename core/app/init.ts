import { join } from "@std/path";
import { type Edit, editConfig } from "../formats/edit.ts";
import { lstatOf, realPath, refuseReadOnly } from "../host/files.ts";
import { filePrint } from "../host/tree.ts";
import { ABSENT, editStep, type Step } from "../model/plan.ts";
import { type Context, warn } from "../plan/board.ts";
import { loadManifest, type Manifest, parseManifest } from "../sources/manifest.ts";
import { pickProfile, profilesOf } from "../sources/profile.ts";
import { SERVERS_KEY } from "../sources/server_list.ts";
import { isInstalled, isUsable } from "../sources/targets.ts";
import { planImport } from "./import.ts";
import { listAdapters } from "./plugins.ts";
import { openTargets, type Session, withProfile } from "./session.ts";
import { type Outcome, recoverFirst } from "./transact.ts";

const PROFILE = "default";

export interface InitOptions {
  profile?: string;
  dryRun?: boolean;
  wantsVariables?(server: string): boolean;
}

/** The manifest as it would be with a profile for the installed agents, if it has none. */
export async function manifestOrDefault(
  session: Session,
  onDisk: Manifest | undefined,
  name = PROFILE,
): Promise<Manifest> {
  const profiles = Object.entries(onDisk ? profilesOf(onDisk) : {});
  // A lone profile without targets is what an `init` leaves that found no agent.
  const isBlank = profiles.length === 1 && profiles[0][1].targets.length === 0;
  if (profiles.length > 0 && !isBlank) return onDisk!;
  const known = [...(await openTargets(session, onDisk)).values()];
  const targets = known.filter(isUsable).filter(isInstalled).map((target) => target.name);
  if (isBlank) {
    return edited(onDisk!.path, onDisk!.text, [{
      path: ["setup", "profiles", profiles[0][0], "targets"],
      value: targets,
    }]);
  }
  const setup = { version: 1, ...onDisk?.raw.setup as object, profiles: { [name]: { targets } } };
  return edited(session.workspace.manifest, onDisk?.text ?? "", [{ path: ["setup"], value: setup }]);
}

function edited(path: string, text: string, edits: Edit[]): Manifest {
  return parseManifest(path, editConfig(text, "jsonc", edits, path));
}

/** Writes a manifest and a shared folder that hold what the agents already have. No agent's file changes. */
export async function init(session: Session, options: InitOptions = {}): Promise<Outcome> {
  const { manifest: path } = session.workspace;
  const notes = await recoverFirst(session.workspace, options.dryRun);
  const onDisk = loadManifest(path);
  const start = await manifestOrDefault(session, onDisk, options.profile);
  const profile = pickProfile(start, options.profile);
  const at = ["setup", "profiles", profile];
  const manifest = edited(path, start.text, [{
    path: [...at, "shared"],
    value: profilesOf(start)[profile].shared ?? "shared",
  }]);

  const { targets } = profilesOf(manifest)[profile];
  const unlisted = (await listAdapters(session))
    .flatMap(({ installed, target }) => installed && target && !targets.includes(target) ? target : []);

  return withProfile(session, { command: "init", dryRun: options.dryRun, profile, manifest }, (context) => {
    context.plan.warnings.push(...notes);
    const overrides: Edit[] = [];
    planImport(context, {
      wantsVariables: options.wantsVariables,
      exempt(kind, name, targets) {
        for (const target of targets) {
          overrides.push({ path: [...at, "overrides", target, `${kind}s`, name, "enabled"], value: false });
        }
        warn(context, `${targets.join(" and ")} had a different "${name}", which stays. See "overrides" in ${path}.`);
      },
    });
    if (context.profile.targets.length + unlisted.length === 0) {
      warn(context, `No agent was found. List yours under "targets" in ${path}.`);
    }
    if (unlisted.length > 0) {
      warn(context, `Also found: ${unlisted.join(", ")}. To sync those too, add them to "targets".`);
    }
    const { text } = edited(path, manifest.text, overrides);
    if (text !== onDisk?.text) context.plan.steps.push(putText(realPath(path), text, onDisk?.text));
    context.plan.steps.push(...scaffold(context));
  });
}

function putText(path: string, text: string, old?: string): Step {
  refuseReadOnly(path);
  return {
    op: "put",
    path,
    before: old === undefined ? ABSENT : filePrint(old),
    after: filePrint(text),
    content: { text },
  };
}

/** The parts of the shared folder that nothing was imported into, so that people see where things go. */
function scaffold({ profile, plan }: Context): Step[] {
  const isMissing = (path: string): boolean => !lstatOf(path) && !plan.steps.some((step) => step.path.startsWith(path));
  const { servers, skills, instructions = "" } = profile.sources!;
  // An empty list or folder beside items that agb already owns would read as their removal.
  if (lstatOf(profile.shared!)) return [];
  return [
    ...isMissing(servers) ? [editStep({ path: servers, format: "jsonc" }, { path: [SERVERS_KEY], after: {} })] : [],
    ...isMissing(skills) ? [putText(join(skills, ".gitkeep"), "")] : [],
    ...isMissing(instructions) ? [putText(instructions, "")] : [],
  ];
}
