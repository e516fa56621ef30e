import type { GitOptions } from "../../host/git.ts";
import { Failure } from "../../model/problem.ts";
import { warn } from "../../plan/board.ts";
import type { Pin } from "../../sources/skill_lock.ts";
import { parseSource, toStored } from "../../sources/skill_source.ts";
import type { Session } from "../session.ts";
import { type Choice, chooseSkills } from "./choose.ts";
import { openContents } from "./contents.ts";
import { type Download, extractSkill } from "./extract.ts";
import { openScratch } from "./scratch.ts";
import { changeShelf, readShelf, type Shelf, type SkillOptions, type SkillOutcome } from "./shelf.ts";

export type DownloadOptions = SkillOptions & Omit<GitOptions, "environment">;

export interface AddOptions extends DownloadOptions, Choice {
  source: string;
  ref?: string;
  path?: string;
}

/** Copies skills from a source into the shared folder, pins them, and gives them to the agents at once. */
export async function addSkills(session: Session, options: AddOptions): Promise<SkillOutcome> {
  const { environment, kit, dir } = session.workspace;
  const given = parseSource(environment, options.source, { ref: options.ref, path: options.path });
  using scratch = await openScratch(session.workspace);
  const downloader = { ...options, environment, scratch };

  return await changeShelf(session, { ...options, command: "skill add" }, async () => {
    // A fault in the manifest or the lockfile should show before the download, not after it.
    const shared = await readShelf(session, options, ({ context }) => context.profile.shared!);
    const contents = await openContents(downloader, given);
    const [source, ref] = [toStored(environment, given, shared, kit ?? dir), contents.source.ref];
    const added: [string, Pin, Download][] = [];
    for (const { name, path } of await chooseSkills(contents, options)) {
      const download = await extractSkill(downloader, contents, path);
      const { commit, hash } = download;
      added.push([name, { source, ref, commit, path: path || undefined, hash }, download]);
    }
    return (shelf) => {
      for (const [name, pin, download] of added) {
        if (!options.force) refuseToReplace(shelf, name, pin);
        shelf.put(name, pin, download);
      }
      if (given.privateUrl) {
        warn(shelf.context, "The credentials in the address are not stored. Updates need a git credential helper.");
      }
    };
  });
}

/** Only an equal skill, or an unedited one from the same source, gives way without `--force`. */
function refuseToReplace(shelf: Shelf, name: string, pin: Pin): void {
  const old = shelf.lock.pins.get(name);
  if (shelf.stateOf(name, pin.hash) !== "edited") return;
  if (old?.source === pin.source && shelf.stateOf(name, old.hash) === "pinned") return;
  const message = old?.source === pin.source
    ? `the skill "${name}" has been edited`
    : `there is already a different skill called "${name}"`;
  throw new Failure({ code: "name-taken", message, remedy: "To replace it, and set it aside, add --force." });
}
