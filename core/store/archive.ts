// Things that agb keeps for good: set-aside items, the losers of instruction contests, and merged memory.

import { hash } from "../formats/hash.ts";
import { listFolder } from "../host/files.ts";
import { join } from "../model/paths.ts";
import { ABSENT, type Content, type Kind, KINDS, type Print, type PutStep } from "../model/plan.ts";
import { compactTime } from "./journal.ts";
import { toPortable, type Workspace } from "./workspace.ts";

/** An item that `agb restore` can bring back. */
export interface SetAside {
  id: string;
  kind: Kind;
  name: string;
  /** The target that it was taken from, or "library". */
  from: string;
  time: string;
  path: string;
}

/** Stands for `from` on a version of the library's that a change in an agent has replaced. */
export const EARLIER = "earlier";

/** Follows `from` on a project's item, and comes before the project's tag. */
export const PROJECT_MARK = "@project-";

let lastStamp = 0;

/** The time as part of a file name, different at each call. */
export function stamp(): string {
  lastStamp = Math.max(Date.now(), lastStamp + 1);
  return compactTime(new Date(lastStamp).toISOString());
}

/** The step that puts a private copy at a new path. */
export function archiveStep(path: string, content: Content, after: Print): PutStep {
  return { op: "put", path, before: ABSENT, after, content, role: "archive" };
}

/** A new place for a version of an item. Instructions that lost go to `conflicts/`, where people look for them. */
export function setAsidePath(workspace: Workspace, kind: Kind, name: string, from: string, project?: string): string {
  if (project) from += PROJECT_MARK + projectTag(workspace, project);
  if (kind === "instructions" && from !== EARLIER) return join(workspace.conflicts, `${stamp()}-${from}.md`);
  return join(workspace.backups, "set-aside", kind, ...name.split("/").map(escapeName), `${stamp()}-${from}`);
}

/** Tells a project's items from the profiles' and from other projects'. */
export function projectTag(workspace: Workspace, project: string): string {
  return hash(toPortable(workspace, project)).slice(0, 8);
}

/** Keeps a name legal on every drive, and apart from `.` and `..`. */
function escapeName(name: string): string {
  // deno-lint-ignore no-control-regex
  return name.replace(/[\x00-\x1f%<>:"\\|?*]|[. ]$/g, (c) => `%${c.charCodeAt(0).toString(16).padStart(2, "0")}`) ||
    "%";
}

function unescapeName(name: string): string {
  return name === "%" ? "" : name.replace(/%([\da-f]{2})/g, (_, code) => String.fromCharCode(parseInt(code, 16)));
}

/** `STAMP-FROM`, as `setAsidePath` spells it. */
const VERSION_NAME = /^(\d{4})(\d\d)(\d\dT\d\d)(\d\d)(\d\d)(\d{3}Z)-(.+?)(\.md)?$/;

/** Everything that has been set aside, newest first. */
export function listSetAside(workspace: Workspace): SetAside[] {
  const found: SetAside[] = [];
  function visit(kind: Kind, folder: string, parts: string[]): void {
    for (const entry of listFolder(folder) ?? []) {
      const [path, match] = [join(folder, entry.name), VERSION_NAME.exec(entry.name)];
      if (match) {
        const time = `${match[1]}-${match[2]}-${match[3]}:${match[4]}:${match[5]}.${match[6]}`;
        found.push({ id: compactTime(time), kind, name: parts.join("/"), from: match[7], time, path });
      } else if (entry.isDirectory && !entry.name.startsWith(".agb-")) {
        visit(kind, path, [...parts, unescapeName(entry.name)]);
      }
    }
  }
  visit("instructions", workspace.conflicts, ["AGENTS.md"]);
  for (const kind of KINDS) visit(kind, join(workspace.backups, "set-aside", kind), []);
  return found.sort((a, b) => a.id < b.id ? 1 : -1);
}
