// What is asked of the bridge, and how each answer is checked.

import { assertEquals } from "@std/assert";
import type { Ask, Result } from "../bridge/client.ts";
import type { Workload } from "../sync/workload.ts";

const FIXED_TOOLS = 7;

/** What is behind the bridge. */
export interface Offer {
  workload: Workload;
  servers: string[];
  toolsOfEach: number;
}

export interface Question {
  name: string;
  ask(ask: Ask): Promise<Result>;
  /** Throws when the answer is wrong. */
  check(result: Result): void;
}

/** The parts of the tools' answers that are checked. */
interface Fields {
  skills: { count: number; length: number };
  tools: unknown[];
  content: string;
}

export function toolList({ workload, servers, toolsOfEach }: Offer): Question {
  const count = FIXED_TOOLS + workload.skillNames.length + servers.length * toolsOfEach;
  return {
    name: "tools/list",
    ask: (ask) => ask("tools/list"),
    check: ({ tools }) => assertEquals(tools!.length, count),
  };
}

export function toolCalls({ workload: { skillNames, skillFiles }, servers, toolsOfEach }: Offer): Question[] {
  const [name, server, last] = [skillNames.at(-1)!, servers.at(-1)!, toolsOfEach - 1];
  const path = "references/guide.md";
  const body = skillFiles[`${name}/SKILL.md`].trim().split("\n").at(-1)!;
  const toolCount = (text: string): number => fields(text).tools.length;
  return [
    call("agent_config_status", {}, (text) => fields(text).skills.count, skillNames.length),
    call("list_agent_skills", {}, (text) => fields(text).skills.length, skillNames.length),
    call("activate_agent_skill", { name }, (text) => fields(text).content.includes(body), true),
    call("read_agent_skill_file", { name, path }, (text) => fields(text).content, skillFiles[`${name}/${path}`]),
    call("list_agent_mcp_servers", {}, (text) => Object.keys(fields(text)), servers),
    call("list_agent_mcp_tools", {}, toolCount, servers.length * toolsOfEach),
    {
      ...call("list_agent_mcp_tools", { query: `manner-${last}.` }, toolCount, servers.length),
      name: "list_agent_mcp_tools, with a query",
    },
    call("call_agent_mcp_tool", { server, tool: `tool_${last}`, args: { text: "hello" } }, (text) => text, "hello"),
  ];
}

function fields(text: string): Fields {
  return JSON.parse(text);
}

function call<T>(name: string, args: object, pick: (text: string) => T, expected: T): Question {
  return {
    name,
    ask: (ask) => ask("tools/call", { name, arguments: args }),
    check: ({ content }) => assertEquals(pick(content![0].text!), expected, name),
  };
}
