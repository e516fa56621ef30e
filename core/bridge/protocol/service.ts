// The seam between the side that faces clients and whatever answers them. Neither knows the other's era or transport.

import type { JsonObject } from "../../model/json.ts";
import type { Outcome } from "./messages.ts";
import type { Era } from "./revisions.ts";

/** What a client has said about itself. */
export interface Client {
  era: Era;
  version: string;
  capabilities: JsonObject;
  info?: JsonObject;
  logLevel?: string;
}

/** Takes back a question that is still open. */
export type Withdraw = () => void;

/** A way to reach a client. */
export interface Listener {
  /** Requests that have the same owner come from the same client. */
  readonly owner: object;
  readonly client: Client;
  notify(method: string, params?: JsonObject): void;
  /** Puts a server's question to the client: sampling, elicitation or roots. */
  ask(method: string, params: JsonObject | undefined, onAnswer: (outcome: Outcome) => void): Withdraw;
}

/** One request, until its reply. */
export interface Call extends Listener {
  readonly method: string;
  readonly params: JsonObject;
  /** Set by whoever works on the call, to hear that the client has given up. */
  onCancel?: (reason?: string) => void;
  reply(outcome: Outcome): void;
}

/** What a server says about itself. */
export interface Identity {
  info: JsonObject;
  capabilities: JsonObject;
  instructions?: string;
}

/** The gateway, or the proxy for one server. */
export interface Service {
  /** It throws a `Failure` when there is nothing to describe. */
  describe(client: Client): Identity | Promise<Identity>;
  handle(call: Call): void;
  /** A client's notification, other than a cancellation. */
  hear(method: string, params?: JsonObject): void;
  /** Asks for a resource's updates. Each success is to be undone by one `unwatch`. */
  watch(uri: string, client: Client): Promise<Outcome>;
  unwatch(uri: string): void;
  close(): Promise<void>;
}

/** The clients that hear what belongs to no call. */
export class Audience {
  readonly listeners: Set<Listener> = new Set();

  /** `isShared` where several clients may be connected at once. */
  constructor(readonly isShared: boolean) {}

  /** The one client that a server can mean, if there can be only one. */
  get sole(): Listener | undefined {
    return this.isShared ? undefined : this.listeners.values().next().value;
  }

  announce(method: string, params?: JsonObject): void {
    for (const listener of this.listeners) listener.notify(method, params);
  }
}
