import { realPath } from "../../host/files.ts";
import { toPortable } from "../../store/workspace.ts";
import type { Context } from "../board.ts";
import { linksFailIn } from "../places.ts";

/** Whether the profile's memory is kept as copies, by choice or because links fail. */
export function copiesMemory(context: Context): boolean {
  const { accounts = [], copies = false } = context.profile.memory ?? {};
  const dirs = accounts.map((account) => realPath(account.layout.memory!.projectsDir));
  return dirs.filter((dir) => linksFailIn(context, toPortable(context.workspace, dir), dir)).length > 0 || copies;
}
