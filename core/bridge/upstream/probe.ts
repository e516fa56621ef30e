import { within } from "../../host/timing.ts";
import type { UpstreamConfig } from "../../model/bridge.ts";
import { messageOf } from "../../model/problem.ts";
import type { Workspace } from "../../store/workspace.ts";
import type { AccountOptions, AuthStatus } from "../auth/mod.ts";
import { type Era, LEGACY_VERSIONS } from "../protocol/revisions.ts";
import { Audience } from "../protocol/service.ts";
import { redactorFor } from "../redact.ts";
import { Upstream } from "./upstream.ts";

/** How a server fared. Nothing in it is secret. */
export type Probe = { milliseconds: number; auth: AuthStatus } & ({ toolCount: number; era: Era } | { error: string });

/** Connects to one server, counts the tools that agents would get, and stops it again. */
export async function probeUpstream(
  workspace: Workspace,
  config: UpstreamConfig,
  { timeoutSeconds = 30, ...account }: AccountOptions & { timeoutSeconds?: number } = {},
): Promise<Probe> {
  const redactor = redactorFor(workspace.environment);
  const context = { ...account, workspace, audience: new Audience(false), redactor, log(): void {} };
  const upstream = new Upstream(context, { ...config, enabled: true });
  async function count(): Promise<{ toolCount: number; era: Era }> {
    const link = await upstream.connect({ era: "legacy", version: LEGACY_VERSIONS[0], capabilities: {} });
    const tools = (await link.tools()).filter(({ name }) => upstream.allows(name));
    return { toolCount: tools.length, era: link.connection.era };
  }
  const start = performance.now();
  const found = await within(timeoutSeconds * 1000, count())
    .catch((error) => ({ error: redactor.text(messageOf(error)) }));
  const milliseconds = Math.round(performance.now() - start);
  await upstream.close();
  const late = { error: `"${config.name}" was not ready after ${timeoutSeconds} s` };
  return { ...found ?? late, milliseconds, auth: await upstream.credentials.status() };
}
