import type { Timer } from "../../host/timing.ts";
import type { BridgeConfig } from "../../model/bridge.ts";
import { type JsonObject, sameValue } from "../../model/json.ts";
import { describeProblem, Failure, messageOf, type Problem } from "../../model/problem.ts";
import { CODE, DONE, failed, noMethod, type Outcome } from "../protocol/messages.ts";
import { BRIDGE_INFO, listChanged } from "../protocol/revisions.ts";
import type { Call, Client, Identity, Service } from "../protocol/service.ts";
import {
  type Catalogue,
  dynamicSkillTools,
  fixedSkillTools,
  listsAlike,
  SKILL_CAPABILITIES,
  SKILL_METHODS,
  skillsStatus,
} from "../skills/mod.ts";
import type { UpstreamContext } from "../upstream/dial.ts";
import { Roster } from "./roster.ts";
import { dynamicServerTools, fixedServerTools } from "./server_tools.ts";
import { type GatewayTool, toolOf } from "./tool.ts";

/** What the gateway serves at one moment. With `errors`, `config` is the last one that could be read. */
export interface Contents {
  config: BridgeConfig;
  errors: Problem[];
  catalogue: Catalogue;
}

const IDENTITY: Identity = {
  info: BRIDGE_INFO,
  capabilities: { tools: { listChanged: true }, logging: {}, ...SKILL_CAPABILITIES },
  instructions: "Offers shared skills and the tools of other MCP servers. Find them with list_agent_skills and " +
    "list_agent_mcp_tools, and load a skill with activate_agent_skill before a task that it covers.",
};

/** Servers that become ready together are announced together. */
const ANNOUNCEMENT_MS = 50;

/** Skills and every configured server, as one MCP server. */
export class Gateway implements Service {
  #contents: Contents;
  readonly #roster: Roster;
  #table?: Map<string, GatewayTool>;
  /** Who listed the tools first. Until somebody has, there is nothing to announce. */
  #lister?: Client;
  #announcement?: Timer;

  constructor(private readonly context: UpstreamContext, contents: Contents) {
    this.#contents = contents;
    this.#roster = new Roster(context, () => this.#contents.config.dynamicTools.mcp && this.#toolsChanged());
    this.#roster.admit(contents.config.upstreams);
    this.#complaints().forEach(context.log);
  }

  /** Serves other contents from now on. Servers whose declaration is the same keep running. */
  update(contents: Contents): void {
    const before = this.#contents;
    const [listed, logged] = [this.#definitions(), this.#complaints()];
    this.#contents = contents;
    this.#complaints().filter((complaint) => !logged.includes(complaint)).forEach(this.context.log);
    this.#roster.admit(contents.config.upstreams);
    this.#table = undefined;
    if (this.#lister) this.#learnTools(this.#lister);
    if (!sameValue(listed, this.#definitions())) this.#toolsChanged();
    if (!listsAlike(before.catalogue, contents.catalogue)) this.context.audience.announce(listChanged("resources"));
  }

  describe(): Identity {
    return IDENTITY;
  }

  handle(call: Call): void {
    const { method, params } = call;
    if (method === "tools/call") {
      const tool = this.#tools().get(params.name as string);
      if (tool) tool.serve(call);
      else this.#callUnlisted(call);
    } else if (method === "tools/list") this.#list(call);
    else if (method === "logging/setLevel") call.reply(DONE);
    else call.reply(this.#serveSkills(method, params));
  }

  hear(method: string, params?: JsonObject): void {
    if (method !== "notifications/roots/list_changed") return;
    for (const { upstream } of this.#roster.enabled) upstream.tell(method, params);
  }

  watch(): Promise<Outcome> {
    return Promise.resolve(noMethod("resources/subscribe"));
  }

  /** No `watch` succeeds, so there is nothing to undo. */
  unwatch(): void {}

  async close(): Promise<void> {
    clearTimeout(this.#announcement);
    await this.#roster.close();
  }

  #tools(): Map<string, GatewayTool> {
    if (this.#table) return this.#table;
    const { catalogue, config: { dynamicTools } } = this.#contents;
    const tools = [
      toolOf({
        name: "agent_config_status",
        description: "Shows where the bridge's config is, whether it is valid, and which skills and servers it gives.",
        inputSchema: { type: "object", properties: {} },
        annotations: { readOnlyHint: true, openWorldHint: false },
      }, () => this.#status()),
      ...fixedSkillTools(catalogue).map(({ definition, run }) => toolOf(definition, run)),
      ...fixedServerTools(this.#roster, dynamicTools.mcp),
      ...dynamicTools.skills ? dynamicSkillTools(catalogue).map(({ definition, run }) => toolOf(definition, run)) : [],
      ...dynamicTools.mcp ? dynamicServerTools(this.#roster) : [],
    ];
    return this.#table = new Map(tools.map((tool) => [tool.definition.name, tool]));
  }

  #toolsChanged(): void {
    this.#table = undefined;
    if (!this.#lister) return;
    this.#announcement ??= setTimeout(() => {
      this.#announcement = undefined;
      this.context.audience.announce(listChanged("tools"));
    }, ANNOUNCEMENT_MS);
  }

  async #learnTools(client: Client): Promise<void> {
    if (this.#contents.config.dynamicTools.mcp) await this.#roster.learnTools(client);
  }

  #definitions(): JsonObject[] {
    return [...this.#tools().values()].map(({ definition }) => definition);
  }

  async #list(call: Call): Promise<void> {
    await this.#learnTools(call.client);
    this.#lister ??= call.client;
    call.reply({ result: { tools: this.#definitions() } });
  }

  /** A client may know a name from an earlier run, and call it without listing first. */
  async #callUnlisted(call: Call): Promise<void> {
    const { name } = call.params;
    if (typeof name !== "string") return call.reply(failed(CODE.invalidParams, '"name" must be a string'));
    let isCancelled = false;
    call.onCancel = () => isCancelled = true;
    const reasons = this.#contents.config.dynamicTools.mcp ? await this.#roster.lookFor(name, call.client) : [];
    if (isCancelled) return;
    const tool = this.#tools().get(name);
    if (tool) return tool.serve(call);
    const message = [`There is no tool called "${name}". List the tools again.`, ...reasons].join("\n");
    call.reply(failed(CODE.invalidParams, message));
  }

  #serveSkills(method: string, params: JsonObject): Outcome {
    const serve = SKILL_METHODS.get(method);
    try {
      return serve ? { result: serve(this.#contents.catalogue, params) } : noMethod(method);
    } catch (error) {
      const data = params.uri === undefined ? undefined : { uri: params.uri };
      return failed(error instanceof Failure ? CODE.invalidParams : CODE.internal, messageOf(error), data);
    }
  }

  #complaints(): string[] {
    const { errors, config } = this.#contents;
    return [...errors, ...config.problems].map((problem) => this.context.redactor.text(describeProblem(problem)));
  }

  async #status(): Promise<JsonObject> {
    const { dir, manifest } = this.context.workspace;
    const { config, errors, catalogue } = this.#contents;
    return {
      config_dir: dir,
      config_path: manifest,
      manifest_status: errors.length > 0 ? "invalid_config" : config.exists ? "loaded" : "missing_config",
      manifest_errors: this.#complaints(),
      skills: skillsStatus(catalogue),
      mcp_servers: await this.#roster.status(),
      dynamic_tools: { ...config.dynamicTools },
    };
  }
}
