// Usage: many_tools.mjs COUNT. An MCP server with that many tools, each of which answers with the text it is given.

import { argv, stdin, stdout } from "node:process";
import { createInterface } from "node:readline";

const inputSchema = { type: "object", properties: { text: { type: "string" } }, required: ["text"] };
const tools = Array.from({ length: Number(argv[2]) }, (_, index) => (
  { name: `tool_${index}`, description: `Repeats a text in manner-${index}.`, inputSchema }
));
const METHODS = {
  "initialize": ({ protocolVersion }) => (
    { protocolVersion, capabilities: { tools: {} }, serverInfo: { name: "many", version: "1.0.0" } }
  ),
  "ping": () => ({}),
  "tools/list": () => ({ tools }),
  "tools/call": (params) => ({ content: [{ type: "text", text: params.arguments.text }] }),
};

for await (const line of createInterface({ input: stdin })) {
  const { id, method, params } = JSON.parse(line);
  if (id === undefined) continue;
  const outcome = METHODS[method] ? { result: METHODS[method](params) } : { error: { code: -32601, message: method } };
  stdout.write(`${JSON.stringify({ jsonrpc: "2.0", id, ...outcome })}\n`);
}
