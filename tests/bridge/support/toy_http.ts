// The toy server over HTTP (at /mcp) and SSE (at /sse), in the test's own process.

import { createToy } from "./toy.ts";

function eventStream(onCancel) {
  let controller;
  let isOpen = true;
  const body = new ReadableStream({
    start: (given) => void (controller = given),
    cancel: () => void (isOpen && (isOpen = false, onCancel?.())),
  });
  const write = (text) => isOpen && controller.enqueue(new TextEncoder().encode(text));
  write(": open\n\n");
  return {
    write,
    send: (message) => write(`event: message\ndata: ${JSON.stringify(message)}\n\n`),
    end: () => isOpen && (isOpen = false, controller.close()),
    response: (headers) => new Response(body, { headers: { "content-type": "text/event-stream", ...headers } }),
  };
}

/** `refuse(request)` may answer in its place. `restart()` makes it forget its sessions and drop its streams. */
export function serveToy(options = {}) {
  const isModern = options.era === "modern";
  const [sessions, streams] = [new Map(), []];
  const stateless = { receive: createToy(options) };
  const open = (onCancel) => streams[streams.push(eventStream(onCancel)) - 1];

  function startSession() {
    const session = {
      id: crypto.randomUUID(),
      receive: createToy(options, (message) => session.stream?.send(message)),
    };
    sessions.set(session.id, session);
    return session;
  }

  async function handle(request) {
    const url = new URL(request.url);
    const headers = { ...Object.fromEntries(request.headers), url: request.url };
    if (url.pathname === "/sse") {
      const session = startSession();
      session.stream = open();
      session.stream.write(`event: endpoint\ndata: /messages?session=${session.id}\n\n`);
      return session.stream.response();
    }
    const message = request.method === "POST" ? await request.json() : {};
    const id = headers["mcp-session-id"] ?? url.searchParams.get("session");
    const session = isModern ? stateless : message.method === "initialize" && !id ? startSession() : sessions.get(id);
    if (!session) return new Response("No such session", { status: id ? 404 : 400 });
    if (request.method === "DELETE") return new Response(null, { status: sessions.delete(id) && 204 });
    if (request.method === "GET") return (session.stream = open()).response();
    if (url.pathname === "/messages" || !message.method || message.id === undefined) {
      session.receive(message, session.stream?.send, headers);
      return new Response(null, { status: 202 });
    }
    const cancel = { method: "notifications/cancelled", params: { requestId: message.id } };
    const stream = open(() => isModern && session.receive(cancel));
    session.receive(message, (sent) => (stream.send(sent), sent.method || stream.end()), headers);
    return stream.response(isModern ? {} : { "mcp-session-id": session.id });
  }

  const server = Deno.serve(
    { hostname: "127.0.0.1", port: options.port ?? 0, onListen() {} },
    (request) => options.refuse?.(request) || handle(request),
  );
  function restart() {
    sessions.clear();
    for (const stream of streams.splice(0)) stream.end();
  }
  return {
    port: server.addr.port,
    url: `http://127.0.0.1:${server.addr.port}`,
    sessions,
    restart,
    [Symbol.asyncDispose]: () => (restart(), server.shutdown()),
  };
}
