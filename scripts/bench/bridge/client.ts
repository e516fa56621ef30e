// A bare JSON-RPC client, the same for every gateway. It runs without a network, so it imports no packages.

import { poster } from "./post.ts";

const VERSION = "2025-06-18";
const encoder = new TextEncoder();

export interface Result {
  tools?: { name: string }[];
  content?: { text?: string }[];
}

export type Ask = (method: string, params?: object) => Promise<Result>;

/** Given where to deliver what arrives, it gives the function that sends. */
export type Transport = (receive: (message: string) => void) => Promise<(message: string) => Promise<void>>;

/** Greets a server, and gives the function that asks it. */
export async function connect(transport: Transport): Promise<Ask> {
  const waiting = new Map<number, { resolve(result: Result): void; reject(error: Error): void }>();
  const send = await transport((text) => {
    const { id, method, result } = JSON.parse(text);
    if (method !== undefined) return;
    if (result) waiting.get(id)?.resolve(result);
    else waiting.get(id)?.reject(new Error(text));
    waiting.delete(id);
  });
  let lastId = 0;
  const ask: Ask = (method, params = {}) =>
    new Promise((resolve, reject) => {
      const id = ++lastId;
      waiting.set(id, { resolve, reject });
      send(JSON.stringify({ jsonrpc: "2.0", id, method, params })).catch(reject);
    });
  await ask("initialize", { protocolVersion: VERSION, capabilities: {}, clientInfo: { name: "bench", version: "1" } });
  await send(JSON.stringify({ jsonrpc: "2.0", method: "notifications/initialized" }));
  return ask;
}

export function overStdio(child: Deno.ChildProcess): Transport {
  return (receive) => {
    const writer = child.stdin.getWriter();
    readLines(child.stdout, receive);
    return Promise.resolve((message) => writer.write(encoder.encode(`${message}\n`)));
  };
}

export function overHttp(url: string, token?: string): Transport {
  const post = poster(url);
  const fixed = `accept: application/json, text/event-stream\r\nmcp-protocol-version: ${VERSION}\r\n` +
    (token ? `authorization: Bearer ${token}\r\n` : "");
  let session: string | undefined;
  return (receive) =>
    Promise.resolve(async (message) => {
      const { head, body } = await post(fixed + (session ?? ""), message);
      session ??= /^mcp-session-id: .*\r\n/im.exec(head)?.[0] ?? "";
      if (body.startsWith("{")) receive(body);
      else for (const line of body.split("\n")) if (line.startsWith("data: {")) receive(line.slice(6));
    });
}

export function overSse(url: string): Transport {
  return async (receive) => {
    const endpoint = Promise.withResolvers<string>();
    const response = await fetch(url, { headers: { accept: "text/event-stream" } });
    if (!response.ok) throw new Error(`${response.status} ${await response.text()}`);
    readLines(response.body!, (line) => {
      if (line.startsWith("data: {")) receive(line.slice(6));
      else if (line.startsWith("data: ")) endpoint.resolve(new URL(line.slice(6), url).href);
    });
    const post = poster(await endpoint.promise);
    return async (message) => void await post("", message);
  };
}

async function readLines(stream: ReadableStream<Uint8Array>, take: (line: string) => void): Promise<void> {
  const decoder = new TextDecoder();
  let rest = "";
  for await (const chunk of stream) {
    // Splitting `rest` again with each chunk would make a long answer look quadratic.
    const lines = decoder.decode(chunk, { stream: true }).split("\n");
    lines[0] = rest + lines[0];
    rest = lines.pop()!;
    for (const line of lines) take(line);
  }
}
