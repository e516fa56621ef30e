// The upstream of the bridge's benchmark: an MCP server whose one tool answers with the text that it is given.

import { stdin, stdout } from "node:process";

const inputSchema = { type: "object", properties: { text: { type: "string" } }, required: ["text"] };
const METHODS = {
  "initialize": ({ protocolVersion }) => ({
    protocolVersion,
    capabilities: { tools: {} },
    serverInfo: { name: "echo", version: "1.0.0" },
  }),
  "ping": () => ({}),
  "tools/list": () => ({ tools: [{ name: "echo", description: "Repeats a text", inputSchema }] }),
  "tools/call": (params) => ({ content: [{ type: "text", text: params.arguments.text }] }),
};

function answer(line) {
  const { id, method, params } = JSON.parse(line);
  if (id === undefined) return "";
  const outcome = METHODS[method] ? { result: METHODS[method](params) } : { error: { code: -32601, message: method } };
  return `${JSON.stringify({ jsonrpc: "2.0", id, ...outcome })}\n`;
}

let rest = "";
stdin.setEncoding("utf8").on("data", (chunk) => {
  const lines = (rest + chunk).split("\n");
  rest = lines.pop();
  stdout.write(lines.map(answer).join(""));
});
