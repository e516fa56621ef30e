// From a declaration to a connection that has had its handshake.

import { within } from "../../host/timing.ts";
import type { UpstreamConfig } from "../../model/bridge.ts";
import { Failure } from "../../model/problem.ts";
import type { Workspace } from "../../store/workspace.ts";
import type { AccountOptions, UpstreamCredentials } from "../auth/mod.ts";
import type { Era } from "../protocol/revisions.ts";
import type { Audience } from "../protocol/service.ts";
import type { Redactor } from "../redact.ts";
import type { Channel, ChannelEvents } from "./channel.ts";
import type { Connection } from "./connection.ts";
import { define, environmentFor } from "./definition.ts";
import { shakeHands } from "./handshake.ts";
import { Link } from "./link.ts";
import { openStdio } from "./stdio_channel.ts";

/** What all the servers of one bridge have in common. With `dryRun`, nothing is remembered on disk. */
export interface UpstreamContext extends AccountOptions {
  workspace: Workspace;
  audience: Audience;
  redactor: Redactor;
  /** Takes lines that are already redacted. */
  log(line: string): void;
}

export type Opener = (events: ChannelEvents) => Channel;

/** Long enough for `npx` to download a server. */
const START_SECONDS = 120;
const ACKNOWLEDGEMENT_MS = 1000;

/** Why a server with `"enabled": false` is not dialled. */
export function switchedOff(name: string): Failure {
  const remedy = 'Remove its "enabled": false, or run agb sync to take it out of the agents.';
  return new Failure({ code: "disabled", message: `the server "${name}" is switched off`, remedy });
}

/** Fills in variables and secrets, and gives the way to open a channel. It throws a `Failure`. */
export async function openerFor(
  { workspace: { environment }, redactor, log }: UpstreamContext,
  config: UpstreamConfig,
  credentials: UpstreamCredentials,
  secrets: Record<string, string>,
): Promise<Opener> {
  const { name } = config;
  const definition = define(config, environment);
  if (definition.transport !== "stdio") {
    const { openRemote } = await import("./remote_channel.ts");
    return (events) => openRemote({ name, address: definition, credentials }, events);
  }
  const launch = { ...definition, env: environmentFor(environment, { ...definition.env, ...secrets }) };
  return (events) => openStdio({ name, launch, os: environment.os, log: (line) => log(redactor.text(line)) }, events);
}

/** Limits `work` to the time that a server has to start. */
export async function inStartTime<T>(config: UpstreamConfig, work: Promise<T>): Promise<T> {
  const { name, startTimeoutSeconds: seconds = START_SECONDS } = config;
  const done = await within(seconds * 1000, work);
  if (done !== undefined) return done;
  const remedy = 'Raise its "startTimeoutSeconds" to wait longer.';
  throw new Failure({ code: "slow-start", message: `"${name}" was not ready after ${seconds} s`, remedy });
}

/** Opens a connection and greets the server, in era `first` if it speaks that. `onGreeted` runs before any call. */
export async function dial(
  config: UpstreamConfig,
  connect: () => Connection,
  first: Era,
  onGreeted: (link: Link) => void,
): Promise<Link> {
  const connection = connect();
  try {
    const link = new Link(
      config.name,
      connection,
      await inStartTime(config, shakeHands(config.name, connection, first)),
    );
    onGreeted(link);
    const following = link.followLists();
    if (following) await within(ACKNOWLEDGEMENT_MS, following);
    return link;
  } catch (error) {
    // Some legacy programs exit when the first message is not the handshake.
    const hasQuit = connection.retired !== undefined && first === "modern" && config.server.transport === "stdio";
    connection.close(`"${config.name}" did not start`);
    if (hasQuit) return dial(config, connect, "legacy", onGreeted);
    throw error;
  }
}
