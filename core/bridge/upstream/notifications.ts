// What a server says of its own accord, other than progress and questions.

import type { JsonObject } from "../../model/json.ts";
import { type Id, objectOf } from "../protocol/messages.ts";
import { ACKNOWLEDGED, CANCELLED, listChanged, LISTS, LOG, META, RESOURCE_UPDATED } from "../protocol/revisions.ts";
import type { Connection } from "./connection.ts";
import type { UpstreamContext } from "./dial.ts";
import type { Link } from "./link.ts";
import { passOn } from "./questions.ts";

const CHANGES = new Set([...LISTS.map(listChanged), RESOURCE_UPDATED]);

export interface Hearer {
  context: UpstreamContext;
  link?: Link;
  /** A list or a watched resource has changed. */
  onChange?(method: string, params?: JsonObject): void;
}

/** Acts on a notification that concerns the bridge, and passes on any other. */
export function hearServer(hearer: Hearer, connection: Connection, method: string, params?: JsonObject): void {
  const { context: { audience, redactor }, link } = hearer;
  if (method === ACKNOWLEDGED) return link?.onAcknowledged(params);
  if (method === CANCELLED) {
    connection.questions.get(params?.requestId as Id)?.();
    return void connection.questions.delete(params?.requestId as Id);
  }
  if (!CHANGES.has(method)) {
    return passOn(connection, audience, method, method === LOG ? redactor.json(params) : params);
  }
  if (method === listChanged("tools")) link?.forgetTools();
  const { [META.subscription]: subscription, ..._meta } = objectOf(params?._meta);
  hearer.onChange?.(method, subscription === undefined ? params : { ...params, _meta });
}
