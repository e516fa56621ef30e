import type { UpstreamConfig } from "../model/bridge.ts";
import { type JsonObject, sameValue } from "../model/json.ts";
import { CODE, failed, noMethod, objectOf, type Outcome } from "./protocol/messages.ts";
import { BRIDGE_INFO, listChanged, LISTS } from "./protocol/revisions.ts";
import type { Call, Client, Identity, Service } from "./protocol/service.ts";
import type { UpstreamContext } from "./upstream/dial.ts";
import { Upstream } from "./upstream/upstream.ts";

/**
 * What a modern client is told of a server that cannot be reached. It would take an error for a sign of the older
 * protocol and never show it, so the cause is left to its next request.
 */
const STAND_IN: Identity = {
  info: BRIDGE_INFO,
  capabilities: Object.fromEntries(LISTS.map((list) => [list, { listChanged: true }])),
};

/**
 * The lists that the stand-in promises and a server may lack, each with its capability and its field. Any modern client
 * may have been promised them, since some greet one process and then use another.
 */
const PROMISED = new Map([
  ["prompts/list", ["prompts", "prompts"]],
  ["resources/list", ["resources", "resources"]],
  ["resources/templates/list", ["resources", "resourceTemplates"]],
]);

/** One server as it is, with everything that it offers, less the tools that the config leaves out. */
export class ServerProxy implements Service {
  readonly #upstream: Upstream;
  /** What clients have been told that it can do. */
  #capabilities: JsonObject = {};
  #hasStoodIn = false;
  #isOwedNews = false;

  constructor(private readonly context: UpstreamContext, config: UpstreamConfig) {
    this.#upstream = new Upstream(context, config, {
      onChange: (method, params) => context.audience.announce(method, params),
      onConnected: ({ identity }, isAgain) => {
        if (!this.#hasStoodIn) this.#capabilities = identity.capabilities;
        // A server that was restarted may have other things to offer.
        if (isAgain || this.#isOwedNews) this.#announceLists();
        this.#isOwedNews = false;
      },
      isAwaited: () => this.#isOwedNews,
    });
  }

  /** Follows an edit of the server's declaration. One that has left the config is as good as switched off. */
  update(config: UpstreamConfig = { ...this.#upstream.config, enabled: false }): void {
    if (sameValue(config, this.#upstream.config)) return;
    this.#upstream.redeclare(config);
    this.#announceLists();
  }

  async describe(client: Client): Promise<Identity> {
    try {
      const { identity } = await this.#upstream.connect(client);
      const { tasks: _, ...capabilities } = identity.capabilities;
      return this.context.audience.isShared ? { ...identity, capabilities } : identity;
    } catch (error) {
      if (client.era === "legacy") throw error;
      this.#hasStoodIn = this.#isOwedNews = true;
      this.#capabilities = STAND_IN.capabilities;
      return STAND_IN;
    }
  }

  handle(call: Call): void {
    // To the server, all clients are one, so each would see the others' tasks.
    if (this.context.audience.isShared && call.method === "tasks/list") call.reply(noMethod(call.method));
    else if (call.client.era === "modern" && PROMISED.has(call.method)) this.#listAsPromised(call);
    else this.#upstream.forward(call);
  }

  hear(method: string, params?: JsonObject): void {
    this.#upstream.tell(method, params);
  }

  watch(uri: string, client: Client): Promise<Outcome> {
    return this.#upstream.watch(uri, client);
  }

  unwatch(uri: string): void {
    this.#upstream.unwatch(uri);
  }

  close(): Promise<void> {
    return this.#upstream.close();
  }

  #announceLists(): void {
    const lists = LISTS.filter((list) => objectOf(this.#capabilities[list]).listChanged);
    for (const list of lists) this.context.audience.announce(listChanged(list));
  }

  #listAsPromised(call: Call): void {
    const [capability, field] = PROMISED.get(call.method)!;
    this.#upstream.connect(call.client).then(
      ({ identity }) =>
        identity.capabilities[capability] ? this.#upstream.forward(call) : call.reply({ result: { [field]: [] } }),
      ({ message }) => call.reply(failed(CODE.internal, message)),
    );
  }
}
