import { assert, assertMatch } from "@std/assert";
import { connect, homeWith } from "./support/bridge.ts";

const GREETINGS = {
  "initialize": { protocolVersion: "2025-11-25", capabilities: { tools: {} }, serverInfo: { name: "s", version: "1" } },
  "tools/list": { tools: [{ name: "t", inputSchema: { type: "object" } }] },
};

/** A server that behaves until a tool is called, and then answers with `reply`. */
function serveSloppy(type, reply) {
  let stream;
  const emit = (text) => stream.enqueue(new TextEncoder().encode(`${text}\n\n`));
  return Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, async (request) => {
    if (request.method === "GET" && type === "sse") {
      const body = new ReadableStream({ start: (controller) => void (stream = controller) });
      emit(`event: endpoint\ndata: ${request.url}`);
      return new Response(body, { headers: { "content-type": "text/event-stream" } });
    }
    if (request.method !== "POST") return new Response(null, { status: 405 });
    const { id, method } = await request.json();
    const accepted = new Response(null, { status: 202 });
    if (id === undefined) return accepted;
    const usual = GREETINGS[method] ? { result: GREETINGS[method] } : { error: { code: -32601, message: "no" } };
    const message = method === "tools/call" ? reply(id) : { jsonrpc: "2.0", id, ...usual };
    if (message instanceof Response) return message;
    const text = typeof message === "string" ? message : JSON.stringify(message);
    if (type === "http") return new Response(text, { headers: { "content-type": "application/json" } });
    emit("data: still here");
    emit(`data: ${text}`);
    return accepted;
  });
}

const withNullError = (id) => ({ jsonrpc: "2.0", id, result: { content: [] }, error: null });
const withNaN = (id) => `{"jsonrpc":"2.0","id":${id},"result":{"n":NaN}}`;
const needsScope = { status: 403, headers: { "www-authenticate": 'Bearer error="insufficient_scope", scope="w"' } };
const SLIPS = [
  ["a malformed event", "sse", withNullError, /not valid JSON-RPC/],
  ["a malformed body", "http", withNullError, /not valid JSON-RPC/],
  ["an event that is not JSON", "sse", withNaN, /not valid JSON-RPC/],
  ["a body that is not JSON", "http", withNaN, /not valid JSON-RPC/],
  ["an error without an id", "http", () => ({ jsonrpc: "2.0", error: { code: 1, message: "x" } }), /without a reply/],
  ["a bare 202", "http", () => new Response(null, { status: 202 }), /without a reply/],
  ["a demand for more scope", "http", () => new Response("", needsScope), /refuses access \(HTTP 403\)/],
];

for (const [slip, type, reply, cause] of SLIPS) {
  Deno.test(`a call that is answered with ${slip} fails and names the cause`, async () => {
    await using server = serveSloppy(type, reply);
    using home = homeWith({ s: { type, url: `http://127.0.0.1:${server.addr.port}/mcp` } });
    await using client = await connect(home);
    assertMatch((await client.via("s", "t", {})).content[0].text, cause);
  });
}

const DIGITS = '{"id":12345678901234567891}';
const withDigits = (id) => `{"jsonrpc":"2.0","id":${id},"result":{"content":[],"structuredContent":${DIGITS}}}`;
const asStream = (id) =>
  new Response(`data: ${withDigits(id)}\n\n`, { headers: { "content-type": "Text/Event-Stream" } });

for (
  const [way, type, reply] of [["a body", "http", withDigits], ["a stream", "http", asStream], [
    "SSE",
    "sse",
    withDigits,
  ]]
) {
  Deno.test(`a 64-bit number in a result that comes by ${way} keeps every digit`, async () => {
    await using server = serveSloppy(type, reply);
    using home = homeWith({ s: { type, url: `http://127.0.0.1:${server.addr.port}/mcp` } });
    await using client = await connect(home);
    await client.via("s", "t", {});
    assert(client.bridge.lines.at(-1).includes(DIGITS), client.bridge.lines.at(-1));
  });
}
