// Every item by every target, with what it is and why it stands as it does. Nothing in it is a secret value.

import { KINDS } from "../model/plan.ts";
import { Failure, type Problem } from "../model/problem.ts";
import { loadManifest } from "../sources/manifest.ts";
import { type Profile, profilesOf } from "../sources/profile.ts";
import { manifestOrDefault } from "./init.ts";
import { takeInventory } from "./list.ts";
import { type Row, rowsOf } from "./overview/rows.ts";
import { readProfile } from "./read_profile.ts";
import type { Scope, Session } from "./session.ts";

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
    const { plan, seen } = await readProfile(session, scope, async (context) => {
      onOpen?.(context.profile);
      const rows = rowsOf(context, await takeInventory(context)).sort(inOrder);
      return { shared: context.profile.shared, targets: columnsOf(context.profile, rows), rows };
    });
    const state = manifest === onDisk ? "ready" : "new";
    return { ...result, ...seen, state, warnings: plan.warnings, problems: plan.problems };
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    return { ...result, problems: error.problems };
  }
}

/** The profile's targets, and those that have left it but still hold something. */
function columnsOf({ targets, broken }: Profile, rows: Row[]): Overview["targets"] {
  const agents = new Map(targets.map(({ name, adapter }) => [name, adapter.name]));
  for (const { name } of broken) agents.set(name, "Broken plugin");
  for (const { target } of rows.flatMap(({ cells }) => cells)) agents.getOrInsert(target, "Former target");
  return [...agents].map(([name, agent]) => ({ name, agent }));
}

const NAMES = new Intl.Collator("en", { numeric: true });

function inOrder(a: Row, b: Row): number {
  return KINDS.indexOf(a.kind) - KINDS.indexOf(b.kind) || NAMES.compare(a.name, b.name);
}
