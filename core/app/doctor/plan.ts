// What stands between the declarations and the agents.

import { dirname } from "@std/path";
import { statOf } from "../../host/files.ts";
import { type Change, isPending, type Plan } from "../../model/plan.ts";
import { skillLibrary } from "../../plan/skills/library.ts";
import { whyNotASkill } from "../../sources/profile.ts";
import { type Finding, finding, type Level, type Subject } from "./finding.ts";

const NOUNS = { mcp: "server ", skill: "skill ", instructions: "", memory: "memory " };
const VERDICTS: Partial<Record<Change["status"], [Level, verdict: string, remedy: string]>> = {
  conflict: ["fail", "is in conflict", "For the details: agb plan"],
  unsupported: ["warn", "is not supported", 'Change it for this target under "overrides", or switch it off there.'],
  held: ["warn", "is not shared", "For the details: agb plan"],
};

/** What in the shared folder reaches no agent, and so has no row in a plan. */
export function checkSharedFolder({ workspace, profile }: Subject): Finding[] {
  if (!profile?.shared) return [];
  if (!statOf(profile.shared)) {
    const message = "the shared folder does not exist, so nothing is shared";
    return [finding("fail", [], { code: "no-shared-folder", where: profile.shared, message, remedy: "Run: agb init" })];
  }
  return [...skillLibrary(workspace, profile).strays].map(([name, { path: where }]) => {
    const message = `skill "${name}" is left out: its folder ${whyNotASkill(where)}`;
    return finding("warn", [], {
      code: "not-a-skill",
      name,
      where,
      message,
      remedy: "Give it one, or remove the folder.",
    });
  });
}

/** `flags` select the same plan on the command line. Rows that only repeat one of `known` are left out. */
export function checkPlan({ changes, problems }: Plan, flags: string, known: Finding[]): Finding[] {
  const causes = known.filter(({ name, level }) => !name && level === "fail")
    .map(({ places, message }) => `${places[0]}: ${message}`);
  const findings = problems.map((problem) => finding("fail", [], problem));
  for (const { target, kind, name, status, path: where, reason = "" } of changes) {
    if (!VERDICTS[status] || causes.some((cause) => reason.startsWith(cause))) continue;
    const [level, verdict, fallback] = VERDICTS[status];
    const [cause, ...waysOut] = reason.split("\n");
    const message = `${NOUNS[kind]}"${name}" ${verdict}: ${cause}`;
    const remedy = waysOut.join("\n") || fallback.replace("agb plan", () => `agb plan${flags}`);
    findings.push(finding(level, [target], { code: status, name, where, message, remedy }));
  }
  const pending = changes.filter(isPending);
  if (pending.length === 0) return findings;
  const message = `${pending.length} ${pending.length === 1 ? "change is" : "changes are"} not synced yet`;
  const targets = [...new Set(pending.map(({ target }) => target))];
  const places = [...new Set(pending.map(({ kind, path }) => kind === "skill" ? dirname(path) : path))];
  const remedy = `Run: agb sync${flags}`;
  return [...findings, { ...finding("warn", targets, { code: "pending", message, remedy }), places }];
}
