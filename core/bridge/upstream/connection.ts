// Requests to one server over one channel. The bridge numbers them itself, so the ids of two clients never meet.

import { isObject, type JsonObject } from "../../model/json.ts";
import { IdTable } from "../protocol/id_table.ts";
import { CODE, failed, type Id, type Message, objectOf, type Outcome, outcomeOf } from "../protocol/messages.ts";
import { BRIDGE_INFO, CANCELLED, type Era, META, MODERN_VERSION, PROGRESS } from "../protocol/revisions.ts";
import type { Call, Client } from "../protocol/service.ts";
import type { Channel, ChannelEvents, Fault } from "./channel.ts";

/** An outcome that has a `fault` is the bridge's word, not the server's. */
export type Answer = Outcome & { fault?: Fault };

/** Whoever awaits the reply to a request. */
export interface Waiter {
  /** The client's call that the request serves, if any. */
  readonly call?: Call;
  settle(answer: Answer): void;
  /** With it, the server is asked for progress. */
  onProgress?(params: JsonObject): void;
  /** The client has answered a question, which shows that the work goes on. */
  touch?(): void;
}

/** What a server sends of its own accord. */
export interface ConnectionEvents {
  onRequest(connection: Connection, id: Id, method: string, params?: JsonObject): void;
  onNotification(connection: Connection, method: string, params?: JsonObject): void;
  /** It takes no more requests. Those under way may still finish. */
  onRetired(connection: Connection, reason: string): void;
}

/** One server process, or one HTTP session. It is never reopened. */
export class Connection {
  era: Era = "legacy";
  readonly waiters: IdTable<Waiter> = new IdTable();
  /** The server's questions that a client has yet to answer, each with the way to take it back. */
  readonly questions: Map<Id, () => void> = new Map();
  /** Resolves once nothing of it is left. */
  readonly closed: Promise<void>;
  readonly channel: Channel;
  /** Why it takes no more requests. */
  retired?: string;
  #onClosed!: (closing: Promise<void>) => void;
  #isClosed = false;
  #sent = 0;

  /** `client` is who the bridge claims to be, where no call says otherwise. */
  constructor(
    readonly client: Client,
    open: (events: ChannelEvents) => Channel,
    private readonly events: ConnectionEvents,
  ) {
    this.closed = new Promise((resolve) => this.#onClosed = resolve);
    this.channel = open({
      onMessage: (message) => this.#receive(message),
      onFault: (id, fault, reason) => {
        if (fault === "lost" || fault === "stale") this.retire(reason);
        this.#settle(id, { ...failed(CODE.internal, reason), fault });
      },
      onClose: (reason) => this.close(reason),
    });
  }

  /** Whether a client's call is under way. */
  get isBusy(): boolean {
    return this.waiters.values().some(({ call }) => call);
  }

  /** Sends a request in the form of this connection's era, and gives its id. */
  send(method: string, params: JsonObject, waiter: Waiter, headers?: Record<string, string>): Id {
    const id = ++this.#sent;
    this.waiters.set(id, waiter);
    if (this.#isClosed) {
      queueMicrotask(() => this.#settle(id, { ...failed(CODE.internal, this.retired!), fault: "stale" }));
    } else this.channel.send({ jsonrpc: "2.0", id, method, params: this.#addressed(params, id, waiter) }, headers);
    return id;
  }

  /** A request of the bridge's own. */
  request(method: string, params: JsonObject = {}): Promise<Answer> {
    return new Promise((settle) => this.send(method, params, { settle }));
  }

  notify(method: string, params?: JsonObject): void {
    if (!this.#isClosed) this.channel.send({ jsonrpc: "2.0", method, params });
  }

  /** Gives up a request. Its waiter hears no more. */
  cancel(id: Id, reason?: string): void {
    if (!this.waiters.take(id)) return;
    // Over modern HTTP, hanging up is the whole message.
    if (this.era === "legacy" || !this.channel.hangUp) {
      this.notify(CANCELLED, { requestId: id, ...reason && { reason } });
    }
    this.channel.hangUp?.(id);
    this.#closeIfIdle();
  }

  /** Closes once no client's call is under way. */
  retire(reason: string): void {
    if (this.retired !== undefined) return;
    this.retired = reason;
    this.events.onRetired(this, reason);
    this.#closeIfIdle();
  }

  close(reason: string): void {
    if (this.#isClosed) return;
    this.#isClosed = true;
    this.retire(reason);
    this.#onClosed(this.channel.close().catch(() => {}));
    for (const withdraw of this.questions.values()) withdraw();
    for (const id of this.waiters.ids()) this.#settle(id, { ...failed(CODE.internal, reason), fault: "lost" });
  }

  #closeIfIdle(): void {
    if (this.retired === undefined || this.#isClosed) return;
    // Later, since a call that has just been answered may be about to send its next round.
    setTimeout(() => this.isBusy || this.close(this.retired!));
  }

  #addressed(params: JsonObject, id: Id, { call, onProgress }: Waiter): JsonObject {
    if (this.era === "legacy" && !onProgress && params._meta === undefined) return params;
    const meta: JsonObject = {};
    for (const [key, value] of Object.entries(objectOf(params._meta))) if (!REPLACED.has(key)) meta[key] = value;
    if (onProgress) meta.progressToken = id;
    if (this.era === "modern") {
      const { era, capabilities, info, logLevel } = call?.client ?? this.client;
      meta[META.version] = MODERN_VERSION;
      meta[META.capabilities] = capabilities;
      meta[META.clientInfo] = info ?? BRIDGE_INFO;
      // A legacy client gets logs without asking for them.
      if (call && (logLevel || era === "legacy")) meta[META.logLevel] = logLevel ?? "info";
    }
    return { ...params, _meta: meta };
  }

  #receive(message: Message): void {
    const { id, method } = message;
    const params = isObject(message.params) ? message.params : undefined;
    if (method === undefined) this.#settle(id!, outcomeOf(message));
    else if (id !== undefined && id !== null) this.events.onRequest(this, id, method, params);
    else if (method === PROGRESS) this.waiters.get(params?.progressToken as Id)?.onProgress?.(params!);
    else this.events.onNotification(this, method, params);
  }

  #settle(id: Id, answer: Answer): void {
    this.waiters.take(id)?.settle(answer);
    this.#closeIfIdle();
  }
}

/** The keys of `_meta` that hold for one hop only. */
const REPLACED = new Set(["progressToken", META.version, META.capabilities, META.clientInfo, META.logLevel]);
