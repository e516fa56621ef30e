// The gateway's tools for the servers behind it.

import { isObject, type Json, type JsonObject } from "../../model/json.ts";
import { attempt, Failure } from "../../model/problem.ts";
import { objectOf, toolError } from "../protocol/messages.ts";
import type { Call, Client } from "../protocol/service.ts";
import { dynamicNames } from "../skills/mod.ts";
import type { Tool } from "../upstream/link.ts";
import type { Member } from "./member.ts";
import { type GatewayTool, toolOf } from "./tool.ts";

export const DYNAMIC_PREFIX = "agent_mcp";

type Members = ReadonlyMap<string, Member>;
type Offer = { member: Member; tool: Tool; dynamicName: string };

const READ_ONLY = { readOnlyHint: true };
const SERVER = { type: "string", description: "The server's name, as list_agent_mcp_servers gives it." };

/** The servers that are switched on. */
export function enabledOf(members: Members): Member[] {
  return [...members.values()].filter(({ config }) => config.enabled);
}

/** Each server's state by its name, as it is known now. It starts none. */
export async function statusOf(members: Members): Promise<JsonObject> {
  return Object.fromEntries(await Promise.all([...members].map(async ([name, one]) => [name, await one.status()])));
}

/** One `agent_mcp__…` tool for each tool that is known, with its own schemas and annotations. */
export function dynamicServerTools(members: Members): GatewayTool[] {
  return offersOf(members).map(({ member: { upstream }, tool, dynamicName }) => ({
    // A client refuses the whole list over one tool that has no schema.
    definition: { ...tool, name: dynamicName, inputSchema: { ...objectOf(tool.inputSchema), type: "object" } },
    serve: (call) => upstream.forward(call, { ...call.params, name: tool.name }),
  }));
}

/** The three tools that are there whatever the servers are. */
export function fixedServerTools(members: Members, isDynamic: boolean): GatewayTool[] {
  return [
    toolOf({
      name: "list_agent_mcp_servers",
      description: "Lists the MCP servers behind the bridge, and whether each can be reached and is logged in.",
      inputSchema: { type: "object", properties: {} },
      annotations: READ_ONLY,
    }, (_args, { client }) => listServers(members, client)),
    toolOf({
      name: "list_agent_mcp_tools",
      description: "Lists or searches the tools of the servers behind the bridge, with their input schemas.",
      inputSchema: {
        type: "object",
        properties: {
          server: SERVER,
          query: { type: "string", description: "Only tools with all of these words in their name or description." },
        },
      },
      annotations: READ_ONLY,
    }, (args, { client }) => listTools(members, isDynamic, args, client)),
    {
      definition: {
        name: "call_agent_mcp_tool",
        description: "Calls a tool of a server behind the bridge. See its schema in list_agent_mcp_tools first.",
        inputSchema: {
          type: "object",
          properties: {
            server: SERVER,
            tool: { type: "string", description: "The tool's own name." },
            args: { type: "object", description: "The tool's arguments.", additionalProperties: true },
          },
          required: ["server", "tool"],
        },
      },
      serve: (call) => callTool(members, call),
    },
  ];
}

function offersOf(members: Members): Offer[] {
  const all = enabledOf(members).flatMap((member) => member.tools?.map((tool) => ({ member, tool })) ?? []);
  const names = dynamicNames(DYNAMIC_PREFIX, all.map(({ member, tool }) => [member.config.name, tool.name]));
  return all.map((offer, index) => ({ ...offer, dynamicName: names[index] }));
}

async function listServers(members: Members, client: Client): Promise<JsonObject> {
  await Promise.all(enabledOf(members).map((member) => member.refresh(client).patience));
  return statusOf(members);
}

async function listTools(members: Members, isDynamic: boolean, args: JsonObject, client: Client): Promise<JsonObject> {
  const chosen = args.server ? find(members, args.server) : undefined;
  await (chosen?.refresh(client).done ?? Promise.all(enabledOf(members).map((member) => member.learnTools(client))));
  if (chosen?.upstream.error) throw new Failure({ code: "unavailable", message: chosen.upstream.error });
  const words = String(args.query ?? "").toLowerCase().split(/\s+/);
  const tools = offersOf(members).filter(({ member, tool: { name, title = "", description = "" } }) => {
    const text = `${member.config.name} ${name} ${title} ${description}`.toLowerCase();
    return member === (chosen ?? member) && words.every((word) => text.includes(word));
  }).map(({ member, tool, dynamicName }) => ({
    server: member.config.name,
    tool: tool.name,
    description: tool.description ?? "",
    input_schema: tool.inputSchema ?? { type: "object" },
    ...tool.outputSchema !== undefined && { output_schema: tool.outputSchema },
    ...tool.annotations !== undefined && { annotations: tool.annotations },
    dynamic_tool_name: isDynamic ? dynamicName : null,
  }));
  const warnings = (chosen ? [] : enabledOf(members)).filter((member) => !member.tools)
    .map(({ upstream: { name, error } }) => error ?? `"${name}" is still starting`);
  return { tools, ...warnings.length > 0 && { warnings } };
}

function callTool(members: Members, call: Call): void {
  const { server, tool, args } = objectOf(call.params.arguments);
  const member = attempt(() => find(members, server));
  if (member instanceof Failure) return call.reply(toolError(member.message));
  if (typeof tool !== "string") return call.reply(toolError('"tool" must be given, as a string'));
  if (!isObject(args ?? {})) return call.reply(toolError('"args" must be an object'));
  member.upstream.forward(call, { ...call.params, name: tool, arguments: args ?? {} });
}

function find(members: Members, name: Json | undefined): Member {
  const member = members.get(name as string);
  if (member?.config.enabled) return member;
  const message = member ? `the server "${name}" is switched off` : `there is no server called ${JSON.stringify(name)}`;
  const remedy = `Servers: ${enabledOf(members).map(({ config }) => config.name).join(", ") || "none"}`;
  throw new Failure({ code: "not-found", message, remedy });
}
