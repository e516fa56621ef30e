import type { JsonObject } from "../../model/json.ts";
import { IdTable } from "../protocol/id_table.ts";
import {
  CODE,
  DONE,
  failed,
  type Id,
  type Message,
  objectOf,
  type Outcome,
  outcomeOf,
  replyTo,
} from "../protocol/messages.ts";
import { CANCELLED, LEGACY_VERSIONS, LOG, RESOURCE_UPDATED, severityOf } from "../protocol/revisions.ts";
import type { Call, Client, Listener, Withdraw } from "../protocol/service.ts";
import { type Arrival, ClientCall, type Outlet, wantsLog } from "./calls.ts";
import { type Front, replyWith } from "./front.ts";
import { claimedVersion, clientOf, serveModern } from "./modern.ts";

class LegacyCall extends ClientCall {
  constructor(private readonly session: ClientSession, arrival: Arrival) {
    super(session, arrival);
  }

  ask(method: string, params: JsonObject | undefined, onAnswer: (outcome: Outcome) => void): Withdraw {
    return this.session.ask(method, params, onAnswer, this.arrival?.outlet);
  }
}

/** One client: all that comes on standard input, or one HTTP session. Its request ids go no further than this. */
export class ClientSession implements Listener {
  readonly owner: object = this;
  readonly client: Client = { era: "legacy", version: LEGACY_VERSIONS[0], capabilities: {} };
  readonly open: IdTable<ClientCall> = new IdTable();
  #questions = new Map<Id, (outcome: Outcome) => void>();
  #asked = 0;
  #watched = new Set<string>();
  /** What has to wait until the client has had the reply to its handshake. */
  #held?: Message[];

  /** `outlet` takes the messages that belong to no request. */
  constructor(private readonly front: Front, private readonly outlet: Outlet) {}

  receive(message: Message, outlet: Outlet = this.outlet): void {
    const { id, method, params } = message;
    if (method === undefined) return this.#answered(id!, outcomeOf(message));
    if (id === undefined || id === null) return this.#hear(method, params);
    const { open } = this;
    if (open.get(id)) return outlet.send(replyTo(id, failed(CODE.invalidRequest, "That request id is still in use")));
    if (claimedVersion(params) === undefined) {
      return this.#serve(new LegacyCall(this, { id, method, params: params ?? {}, client: this.client, outlet, open }));
    }
    const client = clientOf(params);
    if (client.error) outlet.send(replyTo(id, client));
    else serveModern(this.front, this, { id, method, params: params!, client, outlet, open });
  }

  notify(method: string, params?: JsonObject): void {
    if (method === LOG && !wantsLog(this.client, params)) return;
    // An update may be to a part of the resource that was subscribed to.
    if (method === RESOURCE_UPDATED && !this.#watched.values().some((uri) => String(params?.uri).startsWith(uri))) {
      return;
    }
    this.#send({ jsonrpc: "2.0", method, params });
  }

  ask(method: string, params: JsonObject | undefined, onAnswer: (outcome: Outcome) => void, outlet?: Outlet): Withdraw {
    const id = ++this.#asked;
    this.#questions.set(id, onAnswer);
    this.#send({ jsonrpc: "2.0", id, method, params }, outlet);
    return () => {
      if (this.#questions.delete(id)) this.#send({ jsonrpc: "2.0", method: CANCELLED, params: { requestId: id } });
    };
  }

  close(): void {
    const reason = "The client has gone";
    this.front.audience.listeners.delete(this);
    for (const call of this.open.values()) call.cancel(reason);
    for (const id of [...this.#questions.keys()]) this.#answered(id, failed(CODE.internal, reason));
    for (const uri of this.#watched) this.front.service.unwatch(uri);
    this.#watched.clear();
  }

  #send(message: Message, outlet: Outlet = this.outlet): void {
    if (this.#held) this.#held.push(message);
    else outlet.send(message);
  }

  #answered(id: Id, outcome: Outcome): void {
    const onAnswer = this.#questions.get(id);
    this.#questions.delete(id);
    onAnswer?.(outcome);
  }

  #hear(method: string, params?: JsonObject): void {
    if (method === CANCELLED) this.open.get(params?.requestId as Id)?.cancel(params?.reason as string | undefined);
    else if (method !== "notifications/initialized") this.front.service.hear(method, params);
  }

  #serve(call: Call): void {
    switch (call.method) {
      case "initialize":
        return void this.#greet(call);
      case "ping":
        return call.reply(DONE);
      case "resources/subscribe":
      case "resources/unsubscribe":
        return void replyWith(call, () => this.#subscribe(call));
      case "logging/setLevel":
        if (severityOf(call.params.level) < 0) {
          return call.reply(failed(CODE.invalidParams, "The log level is unknown"));
        }
        this.client.logLevel = call.params.level as string;
    }
    this.front.service.handle(call);
  }

  async #greet(call: Call): Promise<void> {
    const { client, front: { service, audience } } = this;
    const { protocolVersion, capabilities, clientInfo } = call.params;
    client.version = LEGACY_VERSIONS.find((version) => version === protocolVersion) ?? LEGACY_VERSIONS[0];
    client.capabilities = objectOf(capabilities);
    client.info = clientInfo ? objectOf(clientInfo) : undefined;
    const held = this.#held = [];
    audience.listeners.add(this);
    await replyWith(call, async () => {
      const { info: serverInfo, capabilities, instructions } = await service.describe(client);
      return {
        result: { protocolVersion: client.version, capabilities, serverInfo, ...instructions && { instructions } },
      };
    });
    this.#held = undefined;
    for (const message of held) this.outlet.send(message);
  }

  async #subscribe({ method, params: { uri } }: Call): Promise<Outcome> {
    const { service } = this.front;
    if (typeof uri !== "string") return failed(CODE.invalidParams, '"uri" must be a string');
    if (method === "resources/unsubscribe") {
      if (this.#watched.delete(uri)) service.unwatch(uri);
      return DONE;
    }
    if (this.#watched.has(uri)) return DONE;
    this.#watched.add(uri);
    const outcome = await service.watch(uri, this.client);
    if (outcome.error) this.#watched.delete(uri);
    return outcome;
  }
}
