// What the mock servers share. They run as programs with no network, so they import no packages.

export const PORT = 8801;
export const ORIGIN = `http://127.0.0.1:${PORT}`;

/** What one mock saw. `tag` tells the servers of a test apart. */
export type Sighting =
  | { kind: "stdio"; tag: string; args: string[]; env: Record<string, string>; cwd: string }
  | { kind: "http" | "sse"; tag: string; query: string; headers: Record<string, string> }
  | { kind: "model"; body: string };

export interface Message {
  id?: number | string;
  method?: string;
  params?: { protocolVersion?: string };
}

/** Appends one line in one write, so that servers running at once do not interleave. */
export function record(log: string, sighting: Sighting): void {
  Deno.writeTextFileSync(log, `${JSON.stringify(sighting)}\n`, { append: true });
}

/** The answer of a server with one tool, or nothing for a notification. */
export function answer({ id, method, params }: Message): string | undefined {
  if (id === undefined || method === undefined) return undefined;
  const results: Record<string, unknown> = {
    "initialize": {
      protocolVersion: params?.protocolVersion,
      capabilities: { tools: {} },
      serverInfo: { name: "mock", version: "1.0.0" },
    },
    "tools/list": { tools: [{ name: "hello", description: "Says hello", inputSchema: { type: "object" } }] },
    "tools/call": { content: [{ type: "text", text: "hello" }] },
    "ping": {},
  };
  const outcome = method in results ? { result: results[method] } : { error: { code: -32601, message: "Not found" } };
  return JSON.stringify({ jsonrpc: "2.0", id, ...outcome });
}
