// Usage: stdio_server.ts LOG TAG [ARG…]. An MCP server that records how it was started, once a client greets it.

import { createInterface } from "node:readline";
import { stdin } from "node:process";
import { answer, type Message, record } from "./mock_mcp.ts";

const [log, tag, ...args] = Deno.args;

for await (const line of createInterface({ input: stdin })) {
  const message: Message = JSON.parse(line);
  if (message.method === "initialize") {
    record(log, { kind: "stdio", tag, args, env: Deno.env.toObject(), cwd: Deno.cwd() });
  }
  const reply = answer(message);
  if (reply) console.log(reply);
}
