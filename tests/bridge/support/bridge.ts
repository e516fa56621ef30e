// `agb serve` as a process of its own, and a bare MCP client of either era.

import { assert } from "@std/assert";
import { join } from "@std/path";
import { Home, MANIFEST, ROOT, until } from "../../support/home.ts";
import { linesOf } from "./toy.ts";

export const KEY = "io.modelcontextprotocol/";
export const EVERYTHING = { sampling: {}, elicitation: {}, roots: {} };
export const ANSWERS = {
  "sampling/createMessage": { role: "assistant", model: "m", content: { type: "text", text: "hi" } },
  "elicitation/create": { action: "accept", content: { name: "Ada" } },
  "roots/list": { roots: [{ uri: "file:///project" }] },
};

/** The manifest entry of the toy server as a program. */
export function toy(options = {}, fields = {}) {
  const script = join(ROOT, "tests/bridge/support/toy.ts");
  return { command: Deno.execPath(), args: ["run", "-A", "--no-config", script, JSON.stringify(options)], ...fields };
}

export function homeWith(mcpServers, rest = {}) {
  return new Home({ [MANIFEST]: { version: 1, mcpServers, ...rest } });
}

/** What the toy said in a tool's result. */
export function said(result) {
  assert(!result.isError, result.content[0].text);
  return JSON.parse(result.content[0].text);
}

/** A zombie counts as gone: in a container, nothing may be there to collect it. */
export function isRunning(pid) {
  const { stdout } = new Deno.Command("ps", { args: ["-o", "stat=", "-p", String(pid)] }).outputSync();
  return /^\s*[^Z\s]/.test(new TextDecoder().decode(stdout));
}

export class Client {
  /** Every message from the bridge. */
  received = [];
  answers = ANSWERS;
  #waiting = new Map();
  #sent = 0;

  constructor(write, { era = "legacy", capabilities = EVERYTHING } = {}) {
    Object.assign(this, { write, era, capabilities });
  }

  receive(message) {
    this.received.push(message);
    const { id, method } = message;
    if (!method) this.#waiting.get(id)?.(message);
    else if (id !== undefined) this.write({ jsonrpc: "2.0", id, result: this.answers[method] });
  }

  /** Gives a promise of the whole reply, with the request's `id` on it. */
  send(method, params = {}) {
    const id = ++this.#sent;
    const envelope = { [`${KEY}protocolVersion`]: "2026-07-28", [`${KEY}clientCapabilities`]: this.capabilities };
    if (this.era === "modern") params = { ...params, _meta: { ...envelope, ...params._meta } };
    const reply = new Promise((resolve) => this.#waiting.set(id, resolve));
    this.write({ jsonrpc: "2.0", id, method, params });
    return Object.assign(reply, { id });
  }

  notify(method, params) {
    return this.write({ jsonrpc: "2.0", method, params });
  }

  /** The result of a request that must succeed, after any rounds of questions. */
  async request(method, params) {
    const { result, error } = await this.send(method, params);
    assert(result, `${method}: ${error?.message}`);
    if (result.resultType !== "input_required") return result;
    assert(this.era === "modern", "a legacy client was told that input is required");
    const answers = Object.entries(result.inputRequests).map(([key, { method }]) => [key, this.answers[method]]);
    const { requestState } = result;
    return this.request(method, { ...params, requestState, inputResponses: Object.fromEntries(answers) });
  }

  async greet() {
    if (this.era === "modern") return this.request("server/discover");
    const clientInfo = { name: "test", version: "1" };
    const { capabilities } = this;
    const result = await this.request("initialize", { protocolVersion: "2025-11-25", capabilities, clientInfo });
    await this.notify("notifications/initialized");
    return result;
  }

  call(name, args = {}, _meta) {
    return this.request("tools/call", { name, arguments: args, _meta });
  }

  /** The fields that one of the gateway's own tools gives. */
  async fields(name, args) {
    return said(await this.call(name, args));
  }

  /** Calls a server's tool through the gateway. */
  via(server, tool, args) {
    return this.call("call_agent_mcp_tool", { server, tool, args });
  }

  async tools() {
    const tools = [];
    let cursor;
    do {
      const page = await this.request("tools/list", { cursor });
      tools.push(...page.tools);
      cursor = page.nextCursor;
    } while (cursor);
    return tools;
  }

  async toolNames() {
    return (await this.tools()).map(({ name }) => name);
  }

  /** The parameters of each `notifications/NAME` so far. */
  heard(name) {
    return this.received.filter(({ method }) => method === `notifications/${name}`).map(({ params }) => params);
  }

  /** Does something, and waits for the notification that must follow. */
  async hearAfter(name, action) {
    const before = this.heard(name).length;
    await action();
    await until(() => this.heard(name).length > before, name);
  }
}

/** Runs the bridge. `lines` is its standard output. Declare it with `await using`. */
export function startBridge(home, args = [], onLine = () => {}) {
  const process = home.command(["serve", ...args], { stdin: "piped" }).spawn();
  const input = process.stdin.getWriter();
  const bridge = {
    process,
    lines: [],
    log: "",
    writeLine: (line) => input.write(new TextEncoder().encode(`${line}\n`)).catch(() => {}),
    endInput: () => input.close().catch(() => {}),
    async [Symbol.asyncDispose]() {
      await bridge.endInput();
      if (await Promise.race([bridge.ended, "running"]) === "running") process.kill();
      await bridge.ended;
    },
  };
  const read = async (stream, take) => {
    for await (const line of linesOf(stream)) take(line);
  };
  bridge.ended = Promise.all([
    process.status,
    read(process.stdout, (line) => (bridge.lines.push(line), onLine(line))),
    read(process.stderr, (line) => bridge.log += `${line}\n`),
  ]).then(([status]) => status);
  return bridge;
}

/** A client on the standard input of a new bridge, before any handshake. */
export function open(home, args, options) {
  const bridge = startBridge(home, args, (line) => client.receive(JSON.parse(line)));
  const client = new Client((message) => bridge.writeLine(JSON.stringify(message)), options);
  return Object.assign(client, { bridge, [Symbol.asyncDispose]: bridge[Symbol.asyncDispose] });
}

/** The same, after the handshake, whose result is `greeting`. */
export async function connect(home, args, options) {
  const client = open(home, args, options);
  const ended = client.bridge.ended.then(() => Promise.reject(new Error(`The bridge ended:\n${client.bridge.log}`)));
  return Object.assign(client, { greeting: await Promise.race([client.greet(), ended]) });
}

/** A bridge on HTTP, with its `url` and the `headers` that let a client in. */
export async function listen(home, args = []) {
  const bridge = startBridge(home, ["--http", ...args]);
  await until(() => bridge.lines.length === 2, "the bridge's address");
  const authorization = /^Authorization: (.*)/.exec(bridge.lines[1])?.[1];
  const headers = { "content-type": "application/json", ...authorization && { authorization } };
  return Object.assign(bridge, { url: bridge.lines[0], headers });
}

/** A client of a bridge on HTTP, after the handshake. `hangUp()` drops its connections. */
export async function connectOverHttp({ url, headers: given }, options) {
  const headers = { ...given };
  const connections = new AbortController();
  async function take(response) {
    if (response.headers.has("mcp-session-id")) headers["mcp-session-id"] = response.headers.get("mcp-session-id");
    if (response.headers.get("content-type") === "application/json") return client.receive(await response.json());
    for await (const line of linesOf(response.body)) {
      if (line.startsWith("data: ")) client.receive(JSON.parse(line.slice(6)));
    }
  }
  const client = new Client((message) => {
    const { method, params } = message;
    const repeated = { "mcp-protocol-version": "2026-07-28", "mcp-method": method, "mcp-name": params?.name ?? "" };
    const init = { method: "POST", body: JSON.stringify(message), signal: connections.signal };
    const all = { ...headers, ...client.era === "modern" && repeated };
    return fetch(url, { ...init, headers: all }).then(take).catch(() => {});
  }, options);
  await client.greet();
  if (client.era === "legacy") take(await fetch(url, { headers, signal: connections.signal })).catch(() => {});
  const hangUp = () => connections.abort();
  return Object.assign(client, { headers, hangUp, [Symbol.dispose]: hangUp });
}
