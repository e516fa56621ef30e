import { within } from "../../host/timing.ts";
import type { UpstreamConfig } from "../../model/bridge.ts";
import { type JsonObject, mapValues, sameValue } from "../../model/json.ts";
import { attempt, Failure, messageOf } from "../../model/problem.ts";
import { MASK } from "../../model/secrets.ts";
import { listChanged } from "../protocol/revisions.ts";
import type { Client } from "../protocol/service.ts";
import { inStartTime, type UpstreamContext } from "../upstream/dial.ts";
import type { Link, Tool } from "../upstream/link.ts";
import { Upstream } from "../upstream/upstream.ts";

/** How long a server that is starting may hold up a list of all servers. It is announced when it comes later. */
const PATIENCE_MS = 3000;

/** One server in the gateway, and what is known of its tools. */
export class Member {
  readonly upstream: Upstream;
  /** Those that the config allows. Missing until they have been listed, now or in an earlier run. */
  tools?: Tool[];
  #listing?: Promise<void>;
  #refresh?: { done: Promise<void>; patience: Promise<void> };
  #firstSight?: Promise<void>;

  constructor(context: UpstreamContext, readonly config: UpstreamConfig, private readonly onChange: () => void) {
    this.upstream = new Upstream(context, config, {
      onConnected: (link) => this.#list(link),
      onChange: (method) => method === listChanged("tools") && this.upstream.link && this.#list(this.upstream.link),
      isAwaited: () => this.#firstSight !== undefined && this.tools === undefined,
    });
  }

  /** Resolves when the tools are known or patience has run out. A server with remembered tools is not started. */
  learnTools(client: Client): Promise<void> {
    return this.#firstSight ??= this.#recall(client) ? Promise.resolve() : this.refresh(client).patience;
  }

  /** Connects and lists the tools. Neither promise rejects: what went wrong is in `upstream.error`. */
  refresh(client: Client): { done: Promise<void>; patience: Promise<void> } {
    if (this.#refresh) return this.#refresh;
    const done = this.upstream.connect(client).then((link) => this.#listing ?? this.#list(link), () => {})
      .finally(() => this.#refresh = undefined);
    return this.#refresh = { done, patience: within(PATIENCE_MS, done) };
  }

  /** Like `refresh`, but it does not trust an open connection: the server may have gone, or changed without a word. */
  async recheck(client: Client): Promise<void> {
    const { link } = this.upstream;
    link?.forgetTools();
    await this.refresh(client).done;
    // It may only have been the session that ended.
    if (link && !this.upstream.link) await this.refresh(client).done;
  }

  /** Finds out whether it can be reached, as far as patience lasts. A program that ends is noticed without asking. */
  probe(client: Client): Promise<void> {
    const isProgram = this.config.server.transport === "stdio";
    return isProgram ? this.refresh(client).patience : within(PATIENCE_MS, this.recheck(client));
  }

  /** Its row in `list_agent_mcp_servers`. */
  async status(): Promise<JsonObject> {
    const { upstream, config: { server, enabled, secrets } } = this;
    const isProgram = server.transport === "stdio";
    const masked = mapValues<unknown, string>({ ...isProgram ? server.env : server.headers, ...secrets }, () => MASK);
    const error = upstream.error ?? (this.#refresh && !upstream.link ? `"${upstream.name}" is still starting` : null);
    return {
      type: server.transport,
      enabled,
      // Null for one that nobody has needed yet.
      available: !enabled || error ? false : upstream.link ? true : null,
      tool_count: this.tools?.length ?? 0,
      error,
      env: isProgram ? masked : {},
      headers: isProgram ? {} : masked,
      auth: { ...await upstream.credentials.status() },
    };
  }

  #recall(client: Client): boolean {
    if (this.tools) return true;
    const memory = attempt(() => this.upstream.memory(client));
    if (memory instanceof Failure || !memory.facts.tools) return false;
    this.#take(memory.facts.tools);
    // After the list has gone out.
    setTimeout(() => memory.isDoubtful && this.refresh(client), 100);
    return true;
  }

  #list(link: Link): Promise<void> {
    const { upstream } = this;
    const listing: Promise<void> = this.#listing = inStartTime(this.config, link.tools()).then((listed) => {
      if (this.#listing !== listing) return this.#listing;
      const tools = upstream.redactor.json(listed);
      const memory = upstream.memory(link.connection.client);
      if (upstream.link === link) upstream.error = undefined;
      this.#take(tools);
      if (memory.isDoubtful || !sameValue(tools, memory.facts.tools)) {
        memory.update({ era: link.connection.era, tools, listedAt: Date.now() });
      }
    }, (error) => {
      link.forgetTools();
      upstream.noteFailure(messageOf(error));
    }).finally(() => {
      if (this.#listing === listing) this.#listing = undefined;
    });
    return listing;
  }

  #take(listed: Tool[]): void {
    const tools = listed.filter(({ name }) => this.upstream.allows(name));
    const isSame = sameValue(tools, this.tools ?? []);
    this.tools = tools;
    if (!isSame) this.onChange();
  }
}
