import { answer, type Message, PORT, record } from "./mock_mcp.ts";

/** Serves streamable HTTP at `/http/TAG`, legacy SSE at `/sse/TAG`, and a model that refuses everything at `/v1/…`. */
export function serveMocks(log: string): Deno.HttpServer {
  const streams: ReadableStreamDefaultController<string>[] = [];

  function openStream(url: URL): Response {
    const endpoint = `${url.pathname}/${streams.length}${url.search}`;
    const events = new ReadableStream<string>({
      start(stream) {
        streams.push(stream);
        stream.enqueue(`event: endpoint\ndata: ${endpoint}\n\n`);
      },
    });
    return new Response(events.pipeThrough(new TextEncoderStream()), {
      headers: { "content-type": "text/event-stream" },
    });
  }

  async function handle(request: Request): Promise<Response> {
    const url = new URL(request.url);
    const [, kind, tag, stream] = url.pathname.split("/");
    if (kind === "v1") {
      record(log, { kind: "model", body: await request.text() });
      return Response.json({ error: { type: "invalid_request_error", message: "Only a mock" } }, { status: 400 });
    }
    if (kind !== "http" && kind !== "sse") return new Response(null, { status: 404 });
    if (kind === "sse" && request.method === "GET") return openStream(url);
    if (request.method !== "POST" || (kind === "sse" && !stream)) return new Response(null, { status: 405 });

    const message: Message = await request.json();
    if (message.method === "initialize") {
      record(log, { kind, tag, query: url.search, headers: Object.fromEntries(request.headers) });
    }
    const reply = answer(message);
    if (reply && kind === "http") return new Response(reply, { headers: { "content-type": "application/json" } });
    if (reply) streams[Number(stream)].enqueue(`event: message\ndata: ${reply}\n\n`);
    return new Response(null, { status: 202 });
  }

  return Deno.serve({ hostname: "127.0.0.1", port: PORT, onListen() {} }, handle);
}
