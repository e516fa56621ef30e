import { afterSeconds, type Timer } from "../../host/timing.ts";
import type { UpstreamConfig } from "../../model/bridge.ts";
import { type JsonObject, sameValue } from "../../model/json.ts";
import { Failure, messageOf } from "../../model/problem.ts";
import { credentialsFor, type UpstreamCredentials } from "../auth/mod.ts";
import { CODE, DONE, failed, objectOf, type Outcome } from "../protocol/messages.ts";
import { LEGACY_VERSIONS } from "../protocol/revisions.ts";
import type { Call, Client } from "../protocol/service.ts";
import type { Redactor } from "../redact.ts";
import { Connection, type ConnectionEvents } from "./connection.ts";
import { define, secretsIn, toolFilter } from "./definition.ts";
import { dial, openerFor, switchedOff, type UpstreamContext } from "./dial.ts";
import type { Link } from "./link.ts";
import { Memory } from "./memory.ts";
import { hearServer } from "./notifications.ts";
import { answerServer } from "./questions.ts";
import { Relay, type Route } from "./relay.ts";
import { Watches } from "./watches.ts";

const LONGEST_RETRY_SECONDS = 300;
/** A server that ran for this long is not one that keeps crashing. */
const STEADY_MS = 60_000;
/** A connection that several clients share has to offer whatever any of them can do. */
const EVERY_CAPABILITY: JsonObject = { sampling: {}, elicitation: { form: {}, url: {} }, roots: {} };

/** What the owner of an upstream hears. */
export interface UpstreamEvents {
  /** A list or a watched resource has changed. */
  onChange?(method: string, params?: JsonObject): void;
  onConnected?(link: Link, isAgain: boolean): void;
  /** Whether to keep trying to connect while nobody calls. */
  isAwaited?(): boolean;
}

/** One server behind the bridge: started on demand, kept alive, and connected again after it goes away. */
export class Upstream implements Route {
  readonly name: string;
  readonly redactor: Redactor;
  config!: UpstreamConfig;
  credentials!: UpstreamCredentials;
  allows!: (tool: unknown) => boolean;
  /** Set while it is connected. */
  link?: Link;
  /** Why it is not connected, redacted. */
  error?: string;
  #client?: Client;
  #memory?: Memory;
  /** The stored secrets that the running program was started with, if it has any. */
  #given?: Record<string, string>;
  #formerCredentials: UpstreamCredentials[] = [];
  #connecting?: Promise<Link>;
  #connections = new Set<Connection>();
  #hasConnected = false;
  #connectedAt = 0;
  #callsUnderWay = 0;
  #onIdle?: () => void;
  readonly #watches = new Watches();
  #retry?: Timer;
  #retrySeconds = 1;
  #isClosed = false;

  constructor(
    private readonly context: UpstreamContext,
    config: UpstreamConfig,
    private readonly events: UpstreamEvents = {},
  ) {
    [this.name, this.redactor] = [config.name, context.redactor];
    this.#declare(config);
  }

  get timeoutSeconds(): number | undefined {
    return this.config.timeoutSeconds;
  }

  /** Is this server from the next call on. Calls under way finish on the old connection. */
  redeclare(config: UpstreamConfig): void {
    this.#formerCredentials.push(this.credentials);
    this.#declare(config);
    for (const connection of this.#connections) connection.retire(`the config of "${this.name}" has changed`);
  }

  /** What is known from earlier runs. It throws a `Failure` if a variable is not set. */
  memory(client: Client): Memory {
    const { workspace, dryRun = false } = this.context;
    const { config } = this;
    return this.#memory ??= new Memory(
      workspace,
      config,
      define(config, workspace.environment),
      this.#as(client),
      dryRun,
    );
  }

  /** Connects unless it is connected, in the client's era if the server speaks it. It throws a redacted `Failure`. */
  connect(client: Client): Promise<Link> {
    if (this.link && !this.#given) return Promise.resolve(this.link);
    return this.#connecting ??= (this.link ? this.#keepOrRestart(this.link, client) : this.#dial(client))
      .finally(() => this.#connecting = undefined);
  }

  /** Relays a call, with other parameters if given. Whatever happens, the call gets its reply. */
  forward(call: Call, params: JsonObject = call.params): void {
    if (call.method === "tools/call" && !this.allows(params.name)) {
      const message = `The tool ${JSON.stringify(params.name)} of "${this.name}" is not allowed by the bridge's config`;
      return call.reply(failed(CODE.invalidParams, message));
    }
    const relay = new Relay(this, call, params);
    if (call.method === "tools/list") relay.refine = (result) => this.#withOfferedTools(result);
    this.#callsUnderWay++;
    this.dispatch(relay);
  }

  dispatch(relay: Relay): void {
    const { link } = this;
    if (link && !this.#given && !link.mirrorsArguments && !relay.call.client.logLevel) {
      return relay.sendOn(link.connection);
    }
    this.#prepareAndSend(relay).catch((error) => relay.fail(messageOf(error)));
  }

  onEnd(): void {
    if (--this.#callsUnderWay === 0) this.#onIdle?.();
  }

  /** Passes on a client's notification, such as that its roots have changed. A modern server takes none. */
  tell(method: string, params?: JsonObject): void {
    if (this.link?.connection.era === "legacy") this.link.connection.notify(method, params);
  }

  /** Subscribes to a resource for one more client. Subscriptions are renewed on each new connection. */
  async watch(uri: string, client: Client): Promise<Outcome> {
    const link = await this.connect(client).catch(messageOf);
    if (typeof link === "string") return failed(CODE.internal, link);
    return this.redactor.json(await this.#watches.add(uri, link));
  }

  unwatch(uri: string): void {
    this.#watches.remove(uri, this.link);
  }

  /** Notes a failure, and tries again later if anybody is waiting for this server. */
  noteFailure(reason: string): void {
    if (this.#isClosed) return;
    const error = this.redactor.text(reason);
    if (error !== this.error) this.context.log(error);
    this.error = error;
    clearTimeout(this.#retry);
    this.#retry = afterSeconds(this.#retrySeconds, () => {
      if (this.#watches.isEmpty && !this.events.isAwaited?.()) return;
      this.#retrySeconds = Math.min(this.#retrySeconds * 2, LONGEST_RETRY_SECONDS);
      if (this.link) this.events.onConnected?.(this.link, true);
      else this.connect(this.#client!).catch(() => {});
    });
  }

  /** Closes once the calls under way have ended. */
  async retire(): Promise<void> {
    if (this.#callsUnderWay > 0) await new Promise<void>((resolve) => this.#onIdle = resolve);
    await this.close();
  }

  /** Resolves when no process of the server is left. */
  async close(): Promise<void> {
    this.#isClosed = true;
    clearTimeout(this.#retry);
    const connections = [...this.#connections];
    for (const connection of connections) connection.close(`"${this.name}" was stopped`);
    const refreshes = [...this.#formerCredentials, this.credentials].map(({ settled }) => settled());
    await Promise.all([...connections.map(({ closed }) => closed), ...refreshes]);
  }

  #declare(config: UpstreamConfig): void {
    const { context, redactor } = this;
    this.config = config;
    this.credentials = credentialsFor(context.workspace, config, context);
    this.allows = toolFilter(config);
    this.#memory = undefined;
    const declared = secretsIn(config.server, context.workspace.environment);
    redactor.track(() => declared);
    redactor.track(this.credentials.secretValues);
  }

  /** Who the server is told that it talks to. */
  #as(client: Client): Client {
    return this.#client ??= this.context.audience.isShared
      ? { era: client.era, version: LEGACY_VERSIONS[0], capabilities: EVERY_CAPABILITY }
      : client;
  }

  /** A program reads its variables only once, so a secret that was changed or deleted calls for another process. */
  async #keepOrRestart(link: Link, client: Client): Promise<Link> {
    const stored = await this.credentials.values().catch(() => undefined);
    if (this.link === link && sameValue(stored, this.#given)) return link;
    link.connection.retire(`a secret of "${this.name}" has changed`);
    return this.#dial(client);
  }

  async #dial(client: Client): Promise<Link> {
    const { context, config, credentials } = this;
    const claimed = this.#as(client);
    try {
      if (!config.enabled) throw switchedOff(this.name);
      const memory = this.memory(client);
      const isProgram = config.server.transport === "stdio";
      // The last process may hold a port or a lock that the next one needs.
      if (isProgram) await Promise.all([...this.#connections].map(({ isBusy, closed }) => isBusy ? undefined : closed));
      const secrets = await credentials.values();
      this.#given = isProgram && config.secrets ? secrets : undefined;
      const open = await openerFor(context, config, credentials, secrets);
      const first = config.server.transport === "sse" ? "legacy" : memory.facts.era ?? claimed.era;
      const connect = (): Connection => {
        if (this.#isClosed || this.config !== config) {
          throw new Failure({ code: "stopped", message: `"${this.name}" was stopped` });
        }
        const connection = new Connection(claimed, open, this.#connectionEvents);
        this.#connections.add(connection);
        connection.closed.then(() => this.#connections.delete(connection));
        return connection;
      };
      const link = await dial(config, connect, first, (greeted) => {
        [this.link, this.#connectedAt] = [greeted, Date.now()];
        this.#watches.renew(greeted);
      });
      if (link.connection.era !== first) memory.update({ era: link.connection.era });
      if (link.connection.retired === undefined) this.error = undefined;
      else throw new Failure({ code: "gone", message: link.connection.retired });
      this.events.onConnected?.(link, this.#hasConnected);
      this.#hasConnected = true;
      return link;
    } catch (error) {
      this.link = undefined;
      this.noteFailure(messageOf(error));
      throw new Failure({ code: "unavailable", message: this.redactor.text(messageOf(error)) });
    }
  }

  async #prepareAndSend(relay: Relay): Promise<void> {
    const { method, client } = relay.call;
    const link = await this.connect(client);
    if (client.logLevel) await link.lowerLogLevel(client.logLevel);
    if (method === "logging/setLevel") return relay.reply(DONE);
    const headers = link.mirrorsArguments && method === "tools/call" ? await link.headersFor(relay.params) : undefined;
    relay.sendOn(link.connection, headers);
  }

  #withOfferedTools(result: JsonObject): JsonObject {
    if (!Array.isArray(result.tools)) return result;
    const tools = result.tools.filter((tool) =>
      this.link?.isUsable(tool) !== false && this.allows(objectOf(tool).name)
    );
    return { ...result, tools };
  }

  #connectionEvents: ConnectionEvents = {
    onRequest: (connection, id, method, params) =>
      answerServer(connection, this.context.audience, { id, method, params }),
    onNotification: (connection, method, params) =>
      hearServer(
        { context: this.context, link: this.link, onChange: this.events.onChange },
        connection,
        method,
        params,
      ),
    onRetired: (connection, reason) => {
      if (this.link?.connection !== connection) return;
      this.link = undefined;
      if (Date.now() - this.#connectedAt > STEADY_MS) this.#retrySeconds = 1;
      this.noteFailure(reason);
    },
  };
}
