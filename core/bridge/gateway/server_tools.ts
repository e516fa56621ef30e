// The gateway's tools for the servers behind it.

import { isObject, type JsonObject } from "../../model/json.ts";
import { attempt, Failure } from "../../model/problem.ts";
import { objectOf, toolError } from "../protocol/messages.ts";
import type { Call, Client } from "../protocol/service.ts";
import type { Offer, Roster } from "./roster.ts";
import { type GatewayTool, toolOf } from "./tool.ts";

const READ_ONLY = { readOnlyHint: true };
const SERVER = { type: "string", description: "The server's name, as list_agent_mcp_servers gives it." };

/** One `agent_mcp__…` tool for each tool that is known, with its own schemas and annotations. */
export function dynamicServerTools(roster: Roster): GatewayTool[] {
  return roster.offers.map(({ member: { upstream }, tool, dynamicName }) => ({
    // A client refuses the whole list over one tool that has no schema.
    definition: { ...tool, name: dynamicName, inputSchema: { ...objectOf(tool.inputSchema), type: "object" } },
    serve: (call) => upstream.forward(call, { ...call.params, name: tool.name }),
  }));
}

/** The three tools that are there whatever the servers are. */
export function fixedServerTools(roster: Roster, isDynamic: boolean): GatewayTool[] {
  return [
    toolOf({
      name: "list_agent_mcp_servers",
      description: "Lists the MCP servers behind the bridge, and whether each can be reached and is logged in.",
      inputSchema: { type: "object", properties: {} },
      annotations: READ_ONLY,
    }, (_args, { client }) => listServers(roster, client)),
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
    }, (args, { client }) => listTools(roster, isDynamic, args, client)),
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
      serve: (call) => callTool(roster, call),
    },
  ];
}

async function listServers(roster: Roster, client: Client): Promise<JsonObject> {
  await Promise.all(roster.enabled.map((member) => member.probe(client)));
  return roster.status();
}

async function listTools(roster: Roster, isDynamic: boolean, args: JsonObject, client: Client): Promise<JsonObject> {
  const chosen = args.server ? roster.find(args.server) : undefined;
  await (chosen?.recheck(client) ?? roster.learnTools(client));
  if (chosen?.upstream.error) throw new Failure({ code: "unavailable", message: chosen.upstream.error });
  const words = String(args.query ?? "").toLowerCase().match(/\S+/g);
  const tools = roster.offers
    .filter((offer) => (!chosen || offer.member === chosen) && (!words || mentions(offer, words)))
    .map(({ member, tool, dynamicName }) => ({
      server: member.config.name,
      tool: tool.name,
      description: tool.description ?? "",
      input_schema: tool.inputSchema ?? { type: "object" },
      ...tool.outputSchema !== undefined && { output_schema: tool.outputSchema },
      ...tool.annotations !== undefined && { annotations: tool.annotations },
      dynamic_tool_name: isDynamic ? dynamicName : null,
    }));
  const warnings = (chosen ? [] : roster.enabled).filter((member) => !member.tools)
    .map(({ upstream: { name, error } }) => error ?? `"${name}" is still starting`);
  return { tools, ...warnings.length > 0 && { warnings } };
}

function mentions({ member, tool: { name, title = "", description = "" } }: Offer, words: string[]): boolean {
  const text = `${member.config.name} ${name} ${title} ${description}`.toLowerCase();
  return words.every((word) => text.includes(word));
}

function callTool(roster: Roster, call: Call): void {
  const { server, tool, args } = objectOf(call.params.arguments);
  const member = attempt(() => roster.find(server));
  if (member instanceof Failure) return call.reply(toolError(member.message));
  if (typeof tool !== "string") return call.reply(toolError('"tool" must be given, as a string'));
  if (!isObject(args ?? {})) return call.reply(toolError('"args" must be an object'));
  member.upstream.forward(call, { ...call.params, name: tool, arguments: args ?? {} });
}
