import { join } from "@std/path";
import { maskedLines } from "../formats/prose.ts";
import { readText } from "../host/files.ts";
import type { Change, Preview } from "../model/plan.ts";
import { attempt, Failure } from "../model/problem.ts";
import { planSync } from "../plan/make_plan.ts";
import type { Profile } from "../sources/profile.ts";
import { readProfile } from "./read_profile.ts";
import type { Scope, Session } from "./session.ts";

export type Previewed = Pick<Change, "target" | "kind" | "name"> & Preview;

/** Both sides, masked, of each row that the plan has for `items`, which are written `KIND/NAME`. */
export async function previews(session: Session, scope: Scope & { items: string[] }): Promise<Previewed[]> {
  const wanted = new Set(scope.items);
  const { plan, seen: profile } = await readProfile(session, scope, async (context) => {
    await planSync(context);
    return context.profile;
  });
  return plan.changes.filter(({ kind, name }) => wanted.has(`${kind}/${name}`)).flatMap((change) => {
    const { target, kind, name } = change;
    const preview = attempt(() => plan.previews.get(change)?.() ?? memoryClash(profile, change));
    return preview && !(preview instanceof Failure) ? { target, kind, name, ...preview } : [];
  });
}

/** With linked memory, the first account's file stands for the library's. */
function memoryClash({ memory }: Profile, { kind, name, status, path }: Change): Preview | undefined {
  if (kind !== "memory" || status !== "conflict") return undefined;
  const { projectsDir, folder } = memory!.accounts[0].layout.memory!;
  const [project, ...file] = name.split("/");
  const shown = (path: string): string[] => maskedLines(readText(path) ?? "");
  return { agent: shown(path), library: shown(join(projectsDir, project, folder, ...file)) };
}
