import type { UpstreamConfig } from "../../model/bridge.ts";
import { type Json, type JsonObject, sameValue } from "../../model/json.ts";
import { Failure } from "../../model/problem.ts";
import type { Client } from "../protocol/service.ts";
import { couldName, dynamicNames } from "../tool_names.ts";
import type { UpstreamContext } from "../upstream/dial.ts";
import type { Tool } from "../upstream/link.ts";
import { Member } from "./member.ts";

const DYNAMIC_PREFIX = "agent_mcp";

/** One tool of one server. */
export type Offer = { member: Member; tool: Tool; dynamicName: string };

/** The servers behind the gateway, as the config comes and goes. */
export class Roster {
  #members = new Map<string, Member>();
  /** Those that have left the config, and are finishing their calls. */
  readonly #leaving = new Set<Member>();
  #offers?: Offer[];

  /** `onChange` hears that a server's tools have changed. */
  constructor(private readonly context: UpstreamContext, private readonly onChange: () => void) {}

  /** Those that are switched on. */
  get enabled(): Member[] {
    return [...this.#members.values()].filter(({ config }) => config.enabled);
  }

  /** Every tool that is known now. */
  get offers(): Offer[] {
    if (this.#offers) return this.#offers;
    const all = this.enabled.flatMap((member) => member.tools?.map((tool) => ({ member, tool })) ?? []);
    const names = dynamicNames(DYNAMIC_PREFIX, all.map(({ member, tool }) => [member.config.name, tool.name]));
    return this.#offers = all.map(({ member, tool }, index) => ({ member, tool, dynamicName: names[index] }));
  }

  /** Has these servers from now on. Those whose declaration is the same keep running. */
  admit(upstreams: ReadonlyMap<string, UpstreamConfig>): void {
    const former = this.#members;
    this.#members = new Map();
    this.#offers = undefined;
    for (const [name, config] of upstreams) {
      const kept = sameValue(former.get(name)?.config, config) ? former.get(name) : undefined;
      this.#members.set(name, kept ?? new Member(this.context, config, () => this.#toolsChanged()));
      if (kept) former.delete(name);
    }
    for (const member of former.values()) {
      this.#leaving.add(member);
      member.upstream.retire().then(() => this.#leaving.delete(member));
    }
  }

  /** A server that is switched on, or else a `Failure` that names those. */
  find(name: Json | undefined): Member {
    const member = this.#members.get(name as string);
    if (member?.config.enabled) return member;
    throw new Failure({
      code: "not-found",
      message: member ? `the server "${name}" is switched off` : `there is no server called ${JSON.stringify(name)}`,
      remedy: `Servers: ${this.enabled.map(({ config }) => config.name).join(", ") || "none"}`,
    });
  }

  /** Resolves when each server's tools are known, or patience with it has run out. */
  async learnTools(client: Client): Promise<void> {
    await Promise.all(this.enabled.map((member) => member.learnTools(client)));
  }

  /**
   * Asks the servers to which a dynamic name could belong, in case they have gained it since they were last asked.
   * Gives the reasons why some could not say.
   */
  async lookFor(name: string, client: Client): Promise<string[]> {
    const owners = this.enabled.filter(({ config }) => couldName(name, [DYNAMIC_PREFIX, config.name]));
    await Promise.all(owners.map((member) => member.learnTools(client)));
    if (this.offers.some(({ dynamicName }) => dynamicName === name)) return [];
    await Promise.all(owners.map((member) => member.recheck(client)));
    return owners.flatMap(({ upstream }) => upstream.error ?? []);
  }

  /** Each server's state by its name, as it is known now. It starts none. */
  async status(): Promise<JsonObject> {
    const rows = [...this.#members].map(async ([name, member]) => [name, await member.status()]);
    return Object.fromEntries(await Promise.all(rows));
  }

  async close(): Promise<void> {
    await Promise.all([...this.#members.values(), ...this.#leaving].map(({ upstream }) => upstream.close()));
  }

  #toolsChanged(): void {
    this.#offers = undefined;
    this.onChange();
  }
}
