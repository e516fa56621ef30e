// Downloading pinned skills again: as they were pinned, or as their sources have them now.

import { sameValue } from "../../model/json.ts";
import { Failure, Stale } from "../../model/problem.ts";
import { warn } from "../../plan/board.ts";
import { problemAt } from "../../sources/manifest.ts";
import type { Pin } from "../../sources/skill_lock.ts";
import { fromStored, kindOfStored } from "../../sources/skill_source.ts";
import type { Session } from "../session.ts";
import type { DownloadOptions } from "./add.ts";
import { type Contents, openContents } from "./contents.ts";
import { type Download, extractSkill } from "./extract.ts";
import { openScratch } from "./scratch.ts";
import { changedFiles, changeShelf, type PinState, readShelf, type Shelf, type SkillOutcome } from "./shelf.ts";

export interface RefreshOptions extends DownloadOptions {
  /** Without any, every pinned skill. */
  names: string[];
}

interface Pinned {
  name: string;
  pin: Pin;
  state: PinState;
}

interface Refresh {
  command: string;
  atPinnedCommit: boolean;
  needsDownload(state: PinState): boolean;
  /** `download` is there just when it was needed. */
  settle(shelf: Shelf, skill: Pinned, download?: Download): void;
}

/** Puts every pinned skill in place, exactly as it was pinned. */
export function installSkills(session: Session, options: RefreshOptions): Promise<SkillOutcome> {
  return refresh(session, options, {
    command: "skill install",
    atPinnedCommit: true,
    needsDownload: (state) => state === "missing" || (state === "edited" && options.force === true),
    settle(shelf, { name, pin, state }, download) {
      if (!download) {
        if (state === "pinned") return shelf.spread(name);
        const reset = `To reset it: agb skill install ${name} --force`;
        return warn(shelf.context, `Skill "${name}" has been edited, and stays. ${reset}`);
      }
      // The skill that comes with agb differs between versions, and no source has the pinned one any more.
      if (download.hash !== pin.hash && kindOfStored(pin.source) !== "bundled") {
        const message = `does not match what ${pin.source} holds, which is ${download.hash}`;
        const remedy = `Nothing was installed. If you trust the source as it is now: agb skill update ${name}`;
        throw new Failure(problemAt(shelf.lock, ["skills", name, "hash"], message, remedy));
      }
      shelf.put(name, { ...pin, hash: download.hash }, download);
    },
  });
}

/** Moves pinned skills to what their refs hold now. */
export function updateSkills(session: Session, options: RefreshOptions): Promise<SkillOutcome> {
  return refresh(session, options, {
    command: "skill update",
    atPinnedCommit: false,
    // A missing skill may have been deleted on purpose.
    needsDownload: (state) => state !== "missing" || options.names.length > 0,
    settle(shelf, { name, pin, state }, download) {
      if (!download) {
        const ways = `To get it: agb skill install ${name}. To forget it: agb skill remove ${name}`;
        return warn(shelf.context, `Skill "${name}" is missing, so it is not updated. ${ways}`);
      }
      const next = { ...pin, commit: download.commit, hash: download.hash };
      const isCurrent = state === "pinned" && sameValue(next, pin);
      if (isCurrent && changedFiles(shelf.skill(name), download.skill).length === 0) return;
      if (state !== "edited" || options.force || shelf.stateOf(name, next.hash) === "pinned") {
        shelf.put(name, next, download);
      } else if (next.hash === pin.hash) shelf.repin(name, next);
      else {
        shelf.context.plan.problems.push({
          code: "edited",
          message: `the skill "${name}" has an update, but was edited here, so it stays as it is`,
          remedy: `To take the update, and set the edit aside: agb skill update ${name} --force`,
        });
      }
    },
  });
}

async function refresh(session: Session, options: RefreshOptions, how: Refresh): Promise<SkillOutcome> {
  const { environment } = session.workspace;
  using scratch = await openScratch(session.workspace);
  const downloader = { ...options, environment, scratch };
  const isDue = ({ state }: Pinned): boolean => state !== "shadowed" && how.needsDownload(state);

  return await changeShelf(session, { ...options, command: how.command }, async () => {
    const [shared, due] = await readShelf(
      session,
      options,
      (shelf) => [shelf.context.profile.shared!, pinnedOn(shelf, options.names).filter(isDue)] as const,
    );
    const opened = new Map<string, Contents>();
    const downloads = new Map<string, { pin: Pin; download: Download }>();
    for (const { name, pin } of due) {
      const source = { ...fromStored(environment, pin.source, shared), ref: pin.ref, path: pin.path };
      const commit = how.atPinnedCommit ? pin.commit : undefined;
      // Skills of one repository share a download.
      const key = JSON.stringify([source.label, source.kind === "git" ? commit ?? pin.ref : pin.path]);
      if (!opened.has(key)) opened.set(key, await openContents(downloader, source, commit).catch(naming(name)));
      const download = await extractSkill(downloader, opened.get(key)!, pin.path).catch(naming(name));
      downloads.set(name, { pin, download });
    }
    return (shelf) => {
      for (const skill of pinnedOn(shelf, options.names)) {
        const fetched = isDue(skill) ? downloads.get(skill.name) : undefined;
        if (isDue(skill) && !sameValue(fetched?.pin, skill.pin)) throw new Stale(shared);
        if (skill.state !== "shadowed") how.settle(shelf, skill, fetched?.download);
        else warn(shelf.context, `Skill "${skill.name}" is left out: the profile has its own of that name.`);
      }
    };
  });
}

function pinnedOn(shelf: Shelf, names: string[]): Pinned[] {
  const { pins } = shelf.lock;
  return [...names.length > 0 ? new Set(names) : pins.keys()].map((name) => {
    const pin = pins.get(name);
    if (pin) return { name, pin, state: shelf.stateOf(name, pin.hash) };
    const remedy = `Pinned skills: ${[...pins.keys()].join(", ") || "none"}`;
    throw new Failure({ code: "not-found", message: `there is no pinned skill called "${name}"`, remedy });
  });
}

/** Says which skill a source's failure is about. */
function naming(name: string): (error: unknown) => never {
  return (error) => {
    if (!(error instanceof Failure)) throw error;
    throw new Failure(error.problems.map(({ where, remedy, ...problem }) => (
      { ...problem, where: `skill "${name}"${where ? `, ${where}` : ""}`, remedy: remedy?.replace("NAME", name) }
    )));
  };
}
