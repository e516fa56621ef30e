// Requests of the stateless era.

import { isObject, type Json, type JsonObject } from "../../model/json.ts";
import { CODE, type Failed, failed, type Id, noMethod, objectOf, type Outcome, replyTo } from "../protocol/messages.ts";
import {
  ACKNOWLEDGED,
  listChanged,
  LISTS,
  META,
  MODERN_VERSION,
  RESOURCE_UPDATED,
  severityOf,
} from "../protocol/revisions.ts";
import type { Call, Client, Listener } from "../protocol/service.ts";
import type { Arrival } from "./calls.ts";
import { type Front, replyWith } from "./front.ts";
import { ModernCall } from "./modern_call.ts";

const REMOVED = new Set(["initialize", "ping", "logging/setLevel", "resources/subscribe", "resources/unsubscribe"]);

/** The revision that a request names in its `_meta`, as only modern ones do. */
export function claimedVersion(params: JsonObject | undefined): Json | undefined {
  return (params?._meta as JsonObject | undefined)?.[META.version];
}

/** Who a modern request is from, or why it is refused. */
export function clientOf(params: JsonObject | undefined): Client & { error?: undefined } | Failed {
  const meta = objectOf(params?._meta);
  const [version, capabilities, logLevel] = [meta[META.version], meta[META.capabilities], meta[META.logLevel]];
  if (typeof version !== "string" || !isObject(capabilities)) {
    return failed(CODE.invalidParams, `The request's _meta must hold ${META.version} and ${META.capabilities}`);
  }
  if (version !== MODERN_VERSION) {
    const data = { supported: [MODERN_VERSION], requested: version };
    return failed(CODE.unsupportedVersion, "Unsupported protocol version", data);
  }
  if (logLevel !== undefined && severityOf(logLevel) < 0) return failed(CODE.invalidParams, "The log level is unknown");
  const info = meta[META.clientInfo];
  return {
    era: "modern",
    version,
    capabilities,
    info: isObject(info) ? info : undefined,
    logLevel: logLevel as string,
  };
}

/** Serves one request. `owner` stands for its client, as far as the transport can tell clients apart. */
export function serveModern(front: Front, owner: object, arrival: Arrival): void {
  const { id, method, outlet } = arrival;
  if (ModernCall.resume(front.parking, arrival, (refusal) => outlet.send(replyTo(id, refusal)))) return;
  const call = new ModernCall(owner, arrival, front.parking);
  if (method === "server/discover") replyWith(call, () => discover(front, call.client));
  else if (method === "subscriptions/listen") replyWith(call, () => listen(front, call, id));
  else if (REMOVED.has(method)) call.reply(noMethod(method));
  else front.service.handle(call);
}

async function discover({ service }: Front, client: Client): Promise<Outcome> {
  const { info, capabilities: { tasks: _, ...capabilities }, instructions } = await service.describe(client);
  const _meta = { [META.serverInfo]: info };
  return { result: { supportedVersions: [MODERN_VERSION], capabilities, ...instructions && { instructions }, _meta } };
}

/** Passes on the changes that the client names, until it cancels. */
async function listen({ service, audience }: Front, call: Call, id: Id): Promise<Outcome> {
  const { owner, client, params: { notifications: wanted } } = call;
  if (!isObject(wanted)) return failed(CODE.invalidParams, '"notifications" must say what to listen for');
  const cancelled = new Promise<void>((resolve) => call.onCancel = () => resolve());
  const { capabilities } = await service.describe(client);
  const lists = LISTS.filter((list) => wanted[`${list}ListChanged`] && objectOf(capabilities[list]).listChanged);
  const asked = objectOf(capabilities.resources).subscribe && Array.isArray(wanted.resourceSubscriptions)
    ? wanted.resourceSubscriptions.map(String)
    : [];
  const outcomes = await Promise.all(asked.map((uri) => service.watch(uri, client)));
  const uris = asked.filter((_, index) => outcomes[index].result);

  const tag = { [META.subscription]: id };
  const notifications: JsonObject = Object.fromEntries(lists.map((list) => [`${list}ListChanged`, true]));
  if (uris.length > 0) notifications.resourceSubscriptions = uris;
  call.notify(ACKNOWLEDGED, { notifications, _meta: tag });
  const methods = lists.map(listChanged);
  const listener: Listener = {
    owner,
    client,
    notify(method, params): void {
      if (method === RESOURCE_UPDATED ? !uris.includes(params?.uri as string) : !methods.includes(method)) return;
      call.notify(method, { ...params, _meta: { ...objectOf(params?._meta), ...tag } });
    },
    ask(_method, _params, onAnswer): () => void {
      onAnswer(failed(CODE.invalidRequest, "This client can be asked only during one of its calls"));
      return () => {};
    },
  };
  audience.listeners.add(listener);
  if (lists.length + uris.length > 0) await cancelled;
  audience.listeners.delete(listener);
  for (const uri of uris) service.unwatch(uri);
  return { result: { _meta: tag } };
}
