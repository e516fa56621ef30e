import { ChangeSignal, type Interest } from "../host/changes.ts";
import { realPath } from "../host/files.ts";
import { Failure } from "../model/problem.ts";
import { planSync } from "../plan/make_plan.ts";
import type { Profile } from "../sources/profile.ts";
import { type Session, withProfile } from "./session.ts";
import type { SyncOptions } from "./sync.ts";
import type { Outcome } from "./transact.ts";

/** Syncs now, and again whenever something that the profile reads has changed, until `signal` aborts. */
export async function watch(
  session: Session,
  options: SyncOptions & { signal?: AbortSignal },
  report: (result: Outcome | Failure) => void,
): Promise<void> {
  using changes = new ChangeSignal(options.signal);
  let interests: Interest[] = [{ path: session.workspace.manifest }];
  do {
    // Watching starts before the sync reads, so that nothing falls between the two.
    changes.watch(interests);
    try {
      report(
        await withProfile(session, { ...options, command: "sync" }, (context) => {
          interests = interestsOf(context.profile);
          return planSync(context);
        }),
      );
    } catch (error) {
      if (!(error instanceof Failure)) throw error;
      report(error);
    }
    // What was not watched during this sync may have changed unseen.
    if (changes.watch(interests)) changes.note();
  } while (await changes.next());
}

export function interestsOf(profile: Profile): Interest[] {
  const { manifest, sources, skills, skillOverrides, targets, memory } = profile;
  const paths = [
    manifest.path,
    ...Object.values(sources ?? {}),
    ...[skills, ...skillOverrides.values()].flatMap((named) => [...named.values()].flatMap(({ path }) => path ?? [])),
    ...targets.flatMap(({ layout: { servers, skills, instructions } }) =>
      [servers?.files, servers?.alsoReads, skills?.dir, skills?.alsoReads, instructions].flatMap((some) => some ?? [])
    ),
  ];
  return [
    ...[...new Set(paths.flatMap((path) => [path, realPath(path)]))].map((path) => ({ path })),
    ...memory?.accounts.map(({ layout }) => ({ path: layout.memory!.projectsDir, only: layout.memory!.folder })) ?? [],
  ];
}
