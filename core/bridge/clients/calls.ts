import type { JsonObject } from "../../model/json.ts";
import type { IdTable } from "../protocol/id_table.ts";
import { type Id, type Message, objectOf, type Outcome, replyTo } from "../protocol/messages.ts";
import { LOG, PROGRESS, severityOf } from "../protocol/revisions.ts";
import type { Call, Client, Withdraw } from "../protocol/service.ts";
import { shapeFor } from "./replies.ts";

/** Where the messages about one request go. */
export interface Outlet {
  send(message: Message): void;
  /** The request was cancelled, so no reply will follow. */
  abandon?(): void;
}

/** A request as it arrived. */
export interface Arrival {
  id: Id;
  method: string;
  params: JsonObject;
  client: Client;
  outlet: Outlet;
  /** The open calls of its client, by request id. */
  open: IdTable<ClientCall>;
}

/** Whether a client wants a log message. A modern one has to ask for any. */
export function wantsLog({ era, logLevel }: Client, params?: JsonObject): boolean {
  return logLevel === undefined ? era === "legacy" : severityOf(params?.level) >= severityOf(logLevel);
}

/** What the calls of both eras have in common. They differ in how a client is asked a question. */
export abstract class ClientCall implements Call {
  readonly method: string;
  readonly params: JsonObject;
  client: Client;
  onCancel?: (reason?: string) => void;
  /** The request that awaits the reply, if one does. */
  protected arrival?: Arrival;

  constructor(readonly owner: object, arrival: Arrival) {
    this.method = arrival.method;
    this.params = arrival.params;
    this.client = arrival.client;
    this.attach(arrival);
  }

  abstract ask(method: string, params: JsonObject | undefined, onAnswer: (outcome: Outcome) => void): Withdraw;

  notify(method: string, params?: JsonObject): void {
    if (!this.arrival || (method === LOG && !wantsLog(this.client, params))) return;
    if (method === PROGRESS) {
      const { progressToken } = objectOf(this.arrival.params._meta);
      if (progressToken === undefined) return;
      params = { ...params, progressToken };
    }
    this.arrival.outlet.send({ jsonrpc: "2.0", method, params });
  }

  reply(outcome: Outcome): void {
    const arrival = this.detach();
    arrival?.outlet.send(replyTo(arrival.id, shapeFor(this.client.era, this.method, outcome)));
  }

  cancel(reason?: string): void {
    const arrival = this.detach();
    this.onCancel?.(reason);
    arrival?.outlet.abandon?.();
  }

  protected attach(arrival: Arrival): void {
    this.arrival = arrival;
    this.client = arrival.client;
    arrival.open.set(arrival.id, this);
  }

  private detach(): Arrival | undefined {
    const { arrival } = this;
    this.arrival = undefined;
    if (arrival?.open.get(arrival.id) === this) arrival.open.take(arrival.id);
    return arrival;
  }
}
