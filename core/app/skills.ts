// The skill commands that need no download.

import { Failure } from "../model/problem.ts";
import type { Pin } from "../sources/skill_lock.ts";
import type { Session } from "./session.ts";
import {
  changeShelf,
  type PinState,
  readShelf,
  type Shelf,
  type SkillOptions,
  type SkillOutcome,
} from "./skills/shelf.ts";

export interface ListedSkill extends Partial<Pin> {
  name: string;
  /** A `local` skill is in the shared folder, and has no pin. */
  status: PinState | "local" | "unreadable";
}

export function listSkills(
  session: Session,
  options: SkillOptions,
): Promise<{ profile: string; skills: ListedSkill[] }> {
  return readShelf(session, options, (shelf) => ({
    profile: shelf.context.profile.name,
    skills: namesOn(shelf).map((name): ListedSkill => {
      const pin = shelf.lock.pins.get(name);
      if (shelf.board.library.invalid?.has(name)) return { name, status: "unreadable", ...pin };
      return { name, status: pin ? shelf.stateOf(name, pin.hash) : "local", ...pin };
    }),
  }));
}

/** Takes skills out of the shared folder and the agents, sets them aside, and unpins them. */
export function removeSkills(session: Session, options: SkillOptions & { names: string[] }): Promise<SkillOutcome> {
  return changeShelf(session, { ...options, command: "skill remove" }, () => (shelf) => {
    const known = namesOn(shelf);
    for (const name of new Set(options.names)) {
      if (known.includes(name)) shelf.drop(name);
      else {
        const remedy = shelf.context.profile.skills.has(name)
          ? 'It is part of the profile. Set "enabled": false on it there, then run agb sync.'
          : `Shared skills: ${known.join(", ") || "none"}`;
        throw new Failure({ code: "not-found", message: `there is no shared skill called "${name}"`, remedy });
      }
    }
  });
}

function namesOn({ lock, board: { library: { items, invalid } } }: Shelf): string[] {
  const shared = [...items].filter(([, item]) => item.shared).map(([name]) => name);
  return [...new Set([...lock.pins.keys(), ...shared, ...invalid?.keys() ?? []])].sort();
}
