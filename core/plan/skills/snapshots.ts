// `rm -rf skills/x/` through a link empties the source itself. A snapshot of each shared skill outlives that.

import { hash } from "../../formats/hash.ts";
import { child, listFolder } from "../../host/files.ts";
import { join } from "../../model/paths.ts";
import { ABSENT, type Step } from "../../model/plan.ts";
import { readFolder } from "../../host/tree.ts";
import type { Workspace } from "../../store/workspace.ts";
import { type Skill, skillAt } from "./skill.ts";

/** Each is a folder called `NAME@HASH`, so that one listing tells which are up to date. */
export class Snapshots {
  readonly #folder: string;
  readonly #entries = new Map<string, string>();

  constructor(workspace: Workspace, sharedKey: string) {
    this.#folder = join(workspace.backups, "snapshots", hash(sharedKey).slice(0, 8));
    for (const { name } of listFolder(this.#folder) ?? []) {
      if (!name.startsWith(".")) this.#entries.set(name.slice(0, name.lastIndexOf("@")), name);
    }
  }

  names(): string[] {
    return [...this.#entries.keys()];
  }

  get(name: string): Skill | undefined {
    const entry = this.#entries.get(name);
    return entry === undefined ? undefined : skillAt(child(this.#folder, entry));
  }

  /** The steps that make the snapshot of `name` match `skill`, or drop it. */
  update(name: string, skill: Skill | undefined): Step[] {
    const old = this.#entries.get(name);
    const entry = skill && `${name}@${skill.tree().print.slice(-16)}`;
    if (entry === old) return [];
    const steps: Step[] = [];
    if (old) {
      const path = child(this.#folder, old);
      steps.push({ op: "put", path, before: readFolder(path).print, after: ABSENT, role: "snapshot" });
    }
    if (skill) {
      const [path, content] = [child(this.#folder, entry!), { copyOf: skill.from, links: "follow" } as const];
      steps.push({ op: "put", path, before: ABSENT, after: skill.tree().print, content, role: "snapshot" });
    }
    return steps;
  }
}
