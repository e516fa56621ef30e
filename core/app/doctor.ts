import { withoutNodeShim } from "../host/processes.ts";
import { checkSwitchedOff, collectDefinitions } from "./doctor/definitions.ts";
import { surveyServers } from "./doctor/entries.ts";
import { type Finding, finding, fold } from "./doctor/finding.ts";
import type { Connected } from "./doctor/live.ts";
import { checkPlan, checkSharedFolder } from "./doctor/plan.ts";
import { checkInstructions, checkMemory } from "./doctor/prose.ts";
import { findObstacles } from "./doctor/readiness.ts";
import { openScope } from "./doctor/scope.ts";
import { checkSkills } from "./doctor/skills.ts";
import { checkTokens } from "./doctor/tokens.ts";
import type { Scope, Session } from "./session.ts";

const DEFAULT_TIMEOUT_SECONDS = 30;

export interface DoctorOptions extends Pick<Scope, "profile" | "project" | "targets"> {
  live?: boolean;
  timeoutSeconds?: number;
}

/** A plain value that is safe to show. */
export interface Diagnosis {
  /** Nothing fails. */
  ok: boolean;
  profile?: string;
  project?: string;
  targets: { name: string; agent: string }[];
  findings: Finding[];
  /** Only from a live check. */
  servers?: Connected[];
}

/** Finds what makes an agent silently ignore something. It needs no manifest, and throws a `Failure` on an invalid one. */
export async function doctor(session: Session, options: DoctorOptions = {}): Promise<Diagnosis> {
  const workspace = { ...session.workspace, environment: withoutNodeShim(session.workspace.environment) };
  const { subject, plans, notes, profile } = await openScope(session, options);
  const { sections, installed, findings: ofEntries } = surveyServers(subject);
  const definitions = collectDefinitions(subject, installed, !options.targets?.length);
  const obstacles = await findObstacles(workspace, definitions);
  const findings = [
    ...notes,
    ...checkSharedFolder(subject),
    ...ofEntries,
    ...[...obstacles].flatMap(([{ upstream: { name }, targets, file: where }, problems]) =>
      problems.map((problem) => finding("fail", targets, { where, ...problem, name }))
    ),
    ...checkSwitchedOff(definitions, installed),
    ...await checkTokens(subject, sections),
    ...checkSkills(subject),
    ...checkInstructions(subject),
    ...checkMemory(subject),
  ];
  const ofPlans = plans.flatMap(([plan, flags]) => checkPlan(plan, flags, findings));
  const { live, timeoutSeconds = DEFAULT_TIMEOUT_SECONDS } = options;
  const connected = live
    ? await (await import("./doctor/live.ts")).connectAll(workspace, definitions, obstacles, timeoutSeconds)
    : undefined;
  const folded = fold([...findings, ...ofPlans, ...connected?.findings ?? []]);
  return {
    ok: folded.every(({ level }) => level !== "fail"),
    profile,
    project: subject.project,
    targets: subject.targets.map(({ name, adapter }) => ({ name, agent: adapter.name })),
    findings: folded,
    servers: connected?.servers,
  };
}
