// Every item by every target, with what it is and why it stands as it does. Nothing in it is a secret value.

import { KINDS } from "../model/plan.ts";
import { Failure, type Problem } from "../model/problem.ts";
import { loadManifest } from "../sources/manifest.ts";
import { type Profile, profilesOf } from "../sources/profile.ts";
import { manifestOrDefault } from "./init.ts";
import { takeInventory } from "./list.ts";
import { type Row, rowsOf } from "./overview/rows.ts";
import { type Scope, type Session, withProfile } from "./session.ts";

export interface Overview {
  /** `new` has no profile yet, and shows what the installed agents have. `broken` has only problems. */
  state: "ready" | "new" | "broken";
  manifest: string;
  profiles: string[];
  profile?: string;
  shared?: string;
  targets: { name: string; agent: string }[];
  rows: Row[];
  warnings: string[];
  problems: Problem[];
}

export interface OverviewOptions extends Pick<Scope, "profile" | "project"> {
  /** Called before any of the profile's files is read. */
  onOpen?(profile: Profile): void;
}

/** It writes nothing, and a fault in the user's files is part of the result. An unknown profile means the first. */
export async function overview(session: Session, { profile, project, onOpen }: OverviewOptions): Promise<Overview> {
  const { manifest: path } = session.workspace;
  const result: Overview = {
    state: "broken",
    manifest: path,
    profiles: [],
    targets: [],
    rows: [],
    warnings: [],
    problems: [],
  };
  try {
    const onDisk = project ? undefined : loadManifest(path);
    result.profiles = onDisk ? Object.keys(profilesOf(onDisk)) : [];
    result.profile = result.profiles.find((name) => name === profile) ?? result.profiles[0];
    const manifest = project ? undefined : await manifestOrDefault(session, onDisk);
    const scope = { profile: result.profile, project, manifest };
    const { plan } = await withProfile(session, { ...scope, command: "list", dryRun: true }, async (context) => {
      const { targets, broken, shared } = context.profile;
      onOpen?.(context.profile);
      result.shared = shared;
      result.targets = [
        ...targets.map(({ name, adapter }) => ({ name, agent: adapter.name })),
        ...broken.map(({ name }) => ({ name, agent: "Broken plugin" })),
      ];
      result.rows = rowsOf(context, await takeInventory(context)).sort(inOrder);
    });
    const former = new Set(result.rows.flatMap(({ cells }) => cells.map(({ target }) => target)));
    for (const { name } of result.targets) former.delete(name);
    result.targets.push(...[...former].map((name) => ({ name, agent: "Former target" })));
    const state = manifest === onDisk ? "ready" : "new";
    return { ...result, state, warnings: plan.warnings, problems: plan.problems };
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    return { ...result, problems: error.problems };
  }
}

const NAMES = new Intl.Collator("en", { numeric: true });

function inOrder(a: Row, b: Row): number {
  return KINDS.indexOf(a.kind) - KINDS.indexOf(b.kind) || NAMES.compare(a.name, b.name);
}
