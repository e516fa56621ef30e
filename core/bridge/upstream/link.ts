// What the bridge keeps up on a connection once the handshake is done: the tool list, the log level, subscriptions.

import { afterSeconds } from "../../host/timing.ts";
import { isObject, type JsonObject } from "../../model/json.ts";
import { Failure } from "../../model/problem.ts";
import { mirroredHeaders, mirrorsOf } from "../protocol/headers.ts";
import { CODE, DONE, type Id, objectOf, type Outcome } from "../protocol/messages.ts";
import { LISTS, META, severityOf } from "../protocol/revisions.ts";
import type { Identity } from "../protocol/service.ts";
import type { Connection } from "./connection.ts";

export type Tool = JsonObject & { name: string };

const MOST_PAGES = 1000;
const RELISTEN_SECONDS = 2;

/** A connection that is ready for calls. */
export class Link {
  /** Whether calls repeat some of their arguments in headers. */
  readonly mirrorsArguments: boolean;
  #tools?: Promise<Tool[]>;
  #logLevel?: string;
  /** Modern subscriptions by resource. The one to the lists has the empty name. */
  #listens = new Map<string, Id>();
  #acknowledgements = new Map<Id, (outcome: Outcome) => void>();

  constructor(readonly name: string, readonly connection: Connection, readonly identity: Identity) {
    this.mirrorsArguments = connection.era === "modern" && connection.channel.hangUp !== undefined;
  }

  /** Every page of the server's tools, asked for once until `forgetTools`. It throws a `Failure`. */
  tools(): Promise<Tool[]> {
    return this.#tools ??= this.#listTools().catch((error) => {
      this.forgetTools();
      throw error;
    });
  }

  forgetTools(): void {
    this.#tools = undefined;
  }

  /** Whether a listed tool can be called on this connection. */
  isUsable(tool: unknown): tool is Tool {
    return isObject(tool) && typeof tool.name === "string" && !(this.mirrorsArguments && !mirrorsOf(tool.inputSchema));
  }

  async headersFor({ name, arguments: args }: JsonObject): Promise<Record<string, string>> {
    const tool = (await this.tools().catch(() => [])).find((tool) => tool.name === name);
    return mirroredHeaders(mirrorsOf(tool?.inputSchema) ?? [], objectOf(args));
  }

  /** Has a legacy server log from `level` up. Each client's own level is applied on the way out. */
  lowerLogLevel(level: string): Promise<unknown> | undefined {
    const isCovered = this.#logLevel !== undefined && severityOf(this.#logLevel) <= severityOf(level);
    if (isCovered || this.connection.era === "modern" || !this.identity.capabilities.logging) return;
    this.#logLevel = level;
    return this.connection.request("logging/setLevel", { level });
  }

  /** A legacy server announces changes to its lists unasked. A modern one has to be listened to. */
  followLists(): Promise<Outcome> | undefined {
    const lists = LISTS.filter((list) => objectOf(this.identity.capabilities[list]).listChanged);
    if (this.connection.era === "legacy" || lists.length === 0) return;
    return this.#listen("", Object.fromEntries(lists.map((list) => [`${list}ListChanged`, true])));
  }

  subscribe(uri: string): Promise<Outcome> {
    return this.connection.era === "legacy"
      ? this.connection.request("resources/subscribe", { uri })
      : this.#listen(uri, { resourceSubscriptions: [uri] });
  }

  unsubscribe(uri: string): void {
    if (this.connection.era === "legacy") return void this.connection.request("resources/unsubscribe", { uri });
    const id = this.#listens.get(uri);
    this.#listens.delete(uri);
    if (id === undefined) return;
    this.connection.cancel(id);
    this.#acknowledge(id, DONE);
  }

  /** The server has confirmed a subscription. */
  onAcknowledged(params?: JsonObject): void {
    this.#acknowledge(objectOf(params?._meta)[META.subscription] as Id, DONE);
  }

  #acknowledge(id: Id, outcome: Outcome): void {
    this.#acknowledgements.get(id)?.(outcome);
    this.#acknowledgements.delete(id);
  }

  #listen(key: string, notifications: JsonObject): Promise<Outcome> {
    const { connection } = this;
    const id = connection.send("subscriptions/listen", { notifications }, {
      settle: (answer) => {
        this.#acknowledge(id, answer);
        const isRefused = answer.error && !answer.fault && answer.error.code !== CODE.internal;
        if (isRefused || connection.retired !== undefined) return;
        afterSeconds(RELISTEN_SECONDS, () => {
          if (connection.retired === undefined && this.#listens.get(key) === id) this.#listen(key, notifications);
        });
      },
    });
    this.#listens.set(key, id);
    return new Promise((resolve) => this.#acknowledgements.set(id, resolve));
  }

  async #listTools(): Promise<Tool[]> {
    const tools = new Map<string, Tool>();
    let params: JsonObject = {};
    for (let page = 0; page < MOST_PAGES; page++) {
      const { result, error, fault } = await this.connection.request("tools/list", params);
      if (error && !fault && !this.identity.capabilities.tools) break;
      if (error) {
        const message = fault ? error.message : `"${this.name}" cannot list its tools: ${error.message}`;
        throw new Failure({ code: "no-tools", message });
      }
      for (const tool of [result.tools].flat()) if (this.isUsable(tool)) tools.set(tool.name, tool);
      if (!result.nextCursor || result.nextCursor === params.cursor) break;
      params = { cursor: result.nextCursor };
    }
    return [...tools.values()];
  }
}
