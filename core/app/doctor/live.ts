// Connecting to every server at once.

import { type AuthStatus, modeOf } from "../../bridge/auth/status.ts";
import { probeUpstream } from "../../bridge/upstream/probe.ts";
import { launchesBridge, usesCredentials } from "../../model/bridge.ts";
import { canonical } from "../../model/json.ts";
import type { Problem } from "../../model/problem.ts";
import { untrustedProblem } from "../../plan/project.ts";
import type { Workspace } from "../../store/workspace.ts";
import { isDryRunForced } from "../transact.ts";
import type { Definition } from "./definitions.ts";
import { type Finding, finding } from "./finding.ts";

/** How one distinct server fared. */
export interface Connected {
  /** Agents may have it under several names. */
  names: string[];
  targets: string[];
  status: "ok" | "failed" | "needs_login" | "untrusted";
  tools?: number;
  milliseconds?: number;
  /** `agent` means that the server wants a login which only the agent holds. */
  login?: AuthStatus["status"] | "agent";
}

/** A server among `obstacles` already has its finding. */
export async function connectAll(
  workspace: Workspace,
  definitions: Definition[],
  obstacles: ReadonlyMap<Definition, Problem[]>,
  timeoutSeconds: number,
): Promise<{ servers: Connected[]; findings: Finding[] }> {
  const distinct = Map.groupBy(definitions.filter(({ upstream }) => !launchesBridge(upstream.server)), identityOf);
  const outcomes = await Promise.all([...distinct.values()].map(async (alike) => {
    const names = [...new Set(alike.map(({ upstream }) => upstream.name))];
    const targets = [...new Set(alike.flatMap(({ targets }) => targets))];
    const allowed = alike.find(({ isUntrusted }) => !isUntrusted);
    const { problem, ...outcome } = allowed ? await connect(workspace, allowed, timeoutSeconds) : untrusted(alike[0]);
    const level = outcome.status === "failed" ? "fail" : "warn";
    const findings = !problem || (allowed && obstacles.has(allowed))
      ? []
      : alike.map(({ file, targets }) => finding(level, targets, { ...problem, name: names[0], where: file }));
    return { server: { names, targets, ...outcome }, findings };
  }));
  return { servers: outcomes.map(({ server }) => server), findings: outcomes.flatMap(({ findings }) => findings) };
}

/** Stored credentials belong to a name, so only then does the name tell servers apart. */
function identityOf({ upstream, folder }: Definition): string {
  const { name, route: _route, ...rest } = upstream;
  return canonical([rest, usesCredentials(upstream) && name, upstream.server.transport === "stdio" && folder]);
}

type Outcome = Omit<Connected, "names" | "targets"> & { problem?: Problem };

function untrusted({ upstream: { name }, folder }: Definition): Outcome {
  const message = `server "${name}" was not started, since it is not one that you have trusted in .mcp.json`;
  return { status: "untrusted", problem: untrustedProblem(folder, message) };
}

async function connect(workspace: Workspace, definition: Definition, timeoutSeconds: number): Promise<Outcome> {
  const { upstream, folder: cwd, scope } = definition;
  const { name, server } = upstream;
  // A login that is renewed has to be stored, or its rotated token would be lost.
  const dryRun = modeOf(upstream) !== "oauth" || isDryRunForced(workspace);
  const there = server.transport === "stdio"
    ? { ...workspace, environment: { ...workspace.environment, cwd } }
    : workspace;
  const probe = await probeUpstream(there, upstream, { ...scope, dryRun, timeoutSeconds });
  const measured = { milliseconds: probe.milliseconds, login: probe.auth.status };
  if (!("error" in probe)) return { status: "ok", tools: probe.toolCount, ...measured };

  if (definition.mayBeSse && server.transport === "http" && /HTTP 40[045]\b/.test(probe.error)) {
    const overSse = { ...definition, upstream: { ...upstream, server: { ...server, transport: "sse" as const } } };
    return connect(workspace, overSse, timeoutSeconds);
  }
  const sendsNothing = server.transport !== "stdio" && Object.keys(server.headers).length === 0 &&
    !usesCredentials(upstream);
  if (sendsNothing && /HTTP 401\b/.test(probe.error) && upstream.route !== "bridge" && definition.targets.length > 0) {
    const message = `server "${name}" wants a login, and agb cannot see the one that an agent keeps`;
    const remedy = 'Log in from each agent, or give it "auth": { "mode": "oauth" } to log in once with agb mcp auth.';
    return { status: "needs_login", ...measured, login: "agent", problem: { code: "needs-login", message, remedy } };
  }
  const remedy = probe.milliseconds >= timeoutSeconds * 1000 - 1
    ? "To wait longer, use --timeout SECONDS. A first start may have to download the server."
    : "Correct its definition, or switch it off.";
  return { status: "failed", ...measured, problem: { code: "cannot-connect", message: probe.error, remedy } };
}
