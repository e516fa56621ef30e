// The bridge as a whole: what it serves, to whom, and until when.

import { expandPath } from "../host/environment.ts";
import { statOf } from "../host/files.ts";
import { backgroundLog } from "../host/log.ts";
import type { Front } from "../bridge/clients/front.ts";
import { serveHttp } from "../bridge/clients/http.ts";
import { serveStdio } from "../bridge/clients/stdio.ts";
import { type Contents, Gateway } from "../bridge/gateway/gateway.ts";
import { Audience, type Service } from "../bridge/protocol/service.ts";
import { ServerProxy } from "../bridge/proxy.ts";
import { redactorFor } from "../bridge/redact.ts";
import { readCatalogue } from "../bridge/skills/mod.ts";
import { switchedOff, type UpstreamContext } from "../bridge/upstream/dial.ts";
import type { BridgeConfig } from "../model/bridge.ts";
import { Failure, messageOf } from "../model/problem.ts";
import { readBridgeConfig } from "../sources/bridge_config.ts";
import { type BridgeScope, findUpstream, loadBridgeConfig } from "./bridge_config.ts";
import { followContents, followFiles } from "./bridge_follow.ts";
import type { Session } from "./session.ts";
import { isDryRunForced } from "./transact.ts";

export interface ServeOptions extends BridgeScope {
  /** Be a proxy for this one server instead of the gateway. */
  server?: string;
  workdir?: string;
  /** Listen on loopback instead of standard input. */
  http?: { port: number; token?: string; onListening(address: string): void };
  signal: AbortSignal;
}

/** Serves until the client leaves or `signal` aborts. No server's process is left when it resolves. */
export async function serve(session: Session, options: ServeOptions): Promise<void> {
  const { workspace, workspace: { environment } } = session;
  const { profile, target, server, http } = options;
  const ending = new AbortController();
  const signal = AbortSignal.any([options.signal, ending.signal]);
  const aborted = new Promise((resolve) => signal.addEventListener("abort", resolve));
  const { log, flushed } = backgroundLog();
  const audience = new Audience(http !== undefined);
  const dryRun = isDryRunForced(workspace);
  const context = { workspace, audience, redactor: redactorFor(environment), log, profile, target, dryRun };

  // A fault while serving one call must not end the others, nor print a secret in a stack trace.
  const onFault = (event: Event, error: unknown): void => {
    event.preventDefault();
    log(context.redactor.text(`This is a fault in agb: ${error instanceof Error ? error.stack : Deno.inspect(error)}`));
  };
  const service = server === undefined
    ? await openGateway(session, context, { ...options, signal })
    : await openProxy(session, context, server, signal);
  const front: Front = { service, audience, parking: new Map() };
  addEventListener("unhandledrejection", (event) => onFault(event, event.reason), { signal: ending.signal });
  addEventListener("error", (event) => onFault(event, event.error), { signal: ending.signal });
  try {
    if (http) http.onListening(serveHttp(front, { ...http, signal }));
    await Promise.race([aborted, ...http ? [] : [serveStdio(front)]]);
  } finally {
    ending.abort();
    await service.close();
    await flushed();
  }
}

async function openProxy(
  session: Session,
  context: UpstreamContext,
  name: string,
  signal: AbortSignal,
): Promise<Service> {
  let { upstream, config } = await findUpstream(session, name, context);
  if (!upstream.enabled) throw switchedOff(name);
  const proxy = new ServerProxy(context, upstream);
  async function reload(): Promise<string[]> {
    try {
      ({ upstream, config } = await findUpstream(session, name, context));
      proxy.update(upstream);
    } catch (error) {
      if (error instanceof Failure && error.problems[0].code === "not-found") proxy.update();
      context.log(context.redactor.text(messageOf(error)));
    }
    return config.files;
  }
  followFiles(reload, signal);
  return proxy;
}

async function openGateway(session: Session, context: UpstreamContext, options: ServeOptions): Promise<Service> {
  const { environment, manifest } = session.workspace;
  const workdir = expandPath(environment, environment.cwd, options.workdir ?? ".");
  if (!statOf(workdir)?.isDirectory) {
    const remedy = "Give --workdir a project's folder.";
    throw new Failure({ code: "not-found", where: workdir, message: "there is no such folder", remedy });
  }
  let lastGood: BridgeConfig = readBridgeConfig(environment, manifest, {});
  async function read(): Promise<Contents> {
    const errors = await loadBridgeConfig(session, options).then((config) => (lastGood = config, []), (error) => {
      if (error instanceof Failure) return error.problems;
      throw error;
    });
    return { config: lastGood, errors, catalogue: readCatalogue(lastGood, workdir, environment) };
  }
  const contents = await read();
  const mistakes = contents.errors.filter(({ code }) => code === "no-profile" || code === "no-target");
  if (mistakes.length > 0) throw new Failure(mistakes);
  const gateway = new Gateway(context, contents);
  followContents(gateway, contents, read, options.signal)
    .catch((error) => context.log(`Changes to the config and skills need a restart: ${messageOf(error)}`));
  return gateway;
}
