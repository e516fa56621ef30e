// A small MCP server for either era, written without the bridge's code and without the SDK, so that it starts fast.

const KEY = "io.modelcontextprotocol/";
const OBJECT = { type: "object" };
export const PIXEL = { type: "image", mimeType: "image/gif", data: "R0lGODlhAQABAAAAACwAAAAAAQABAAACAkwBADs=" };
export const PICTURE_TOOL = {
  name: "picture",
  title: "Picture",
  description: "Draws one pixel.",
  inputSchema: { type: "object", properties: { zone: { type: "string", "x-mcp-header": "Zone" } } },
  outputSchema: { type: "object", properties: { width: { type: "number" } } },
  annotations: { readOnlyHint: true },
  _meta: { "toy/kind": "art" },
};
export const QUESTIONS = {
  sampling: { method: "sampling/createMessage", params: { messages: [], maxTokens: 5 } },
  elicitation: { method: "elicitation/create", params: { message: "Name?", requestedSchema: OBJECT } },
  roots: { method: "roots/list", params: {} },
};

const says = (value) => ({ content: [{ type: "text", text: JSON.stringify(value) }] });
const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

/** Gives `receive(message, send, headers)`. `broadcast` takes what belongs to no request. */
export function createToy({ era = "legacy", extraTools = [], onUnknown = "error" }, broadcast) {
  const state = { pid: Deno.pid, era, hanging: 0, cancelled: 0, subscribed: [], rootsChanged: 0 };
  const [answers, listens, releases] = [new Map(), new Map(), []];
  const names = [...extraTools];

  function announce(method, params, isWanted) {
    if (era === "legacy") return broadcast({ jsonrpc: "2.0", method, params });
    for (const [id, { filter, send }] of listens) {
      if (isWanted(filter)) {
        send({ jsonrpc: "2.0", method, params: { ...params, _meta: { [`${KEY}subscriptionId`]: id } } });
      }
    }
  }

  const tools = {
    echo: (args) => says(args),
    picture: () => ({ content: [PIXEL], structuredContent: { width: 1 }, _meta: { "toy/drawn": true } }),
    state: (_, { headers, params }) => says({ ...state, headers, meta: params._meta }),
    env: () => says({ env: Deno.env.toObject(), cwd: Deno.cwd(), args: Deno.args }),
    exit: () => (console.error("going down"), Deno.exit(3)),
    hang: () => (state.hanging++, new Promise((resolve) => releases.push(() => resolve(says("released"))))),
    release: () => (releases.splice(0).forEach((release) => release()), says("done")),
    async work({ steps, pause = 0 }, { params, notify }) {
      for (let progress = 1; progress <= steps; progress++) {
        await sleep(pause);
        const progressToken = params._meta?.progressToken;
        if (progressToken !== undefined) notify("notifications/progress", { progressToken, progress, total: steps });
      }
      return says("worked");
    },
    log(_, { notify }) {
      for (const level of ["debug", "error"]) notify("notifications/message", { level, data: `${level} line` });
      return says("logged");
    },
    async ask({ kinds }, { params: { inputResponses, requestState }, send }) {
      if (era === "modern") {
        if (requestState === "asked") return says(kinds.map((kind) => inputResponses[kind]));
        const inputRequests = Object.fromEntries(kinds.map((kind) => [kind, QUESTIONS[kind]]));
        return { resultType: "input_required", inputRequests, requestState: "asked" };
      }
      const put = (kind) =>
        new Promise((resolve) => {
          const id = crypto.randomUUID();
          answers.set(id, resolve);
          send({ jsonrpc: "2.0", id, ...QUESTIONS[kind] });
        });
      return says(await Promise.all(kinds.map(put)));
    },
    grow({ name }) {
      names.push(name);
      announce("notifications/tools/list_changed", {}, (filter) => filter.toolsListChanged);
      return says("grown");
    },
    touch({ uri }) {
      announce("notifications/resources/updated", { uri }, (filter) => filter.resourceSubscriptions?.includes(uri));
      return says("touched");
    },
    leak({ as }, { headers, notify }) {
      const known = JSON.stringify(headers ?? Deno.env.toObject());
      const text = `${known} ${encodeURIComponent(known)}`;
      if (!headers) console.error(text);
      notify("notifications/message", { level: "error", data: { text } });
      if (as === "exit") Deno.exit(1);
      if (as === "error") throw { code: -32000, message: text, data: { [text]: text } };
      return { isError: true, content: [{ type: "text", text }] };
    },
    /** Starts a descendant that ignores its input and polite signals, and becomes as stubborn itself. */
    dig() {
      Deno.addSignalListener("SIGTERM", () => {});
      setInterval(() => {}, 1000);
      const args = ["-c", "trap '' TERM; exec /bin/sleep 60"];
      return says([Deno.pid, new Deno.Command("/bin/sh", { args, stdin: "null" }).spawn().pid]);
    },
  };

  const capabilities = { tools: { listChanged: true }, prompts: {}, resources: { subscribe: true }, logging: {} };
  const identity = { capabilities, instructions: "Play nicely." };
  const info = { name: "toy", version: "1" };
  const methods = {
    "tools/list"({ cursor }) {
      const all = [...Object.keys(tools), ...names].map((name) =>
        name === "picture" ? PICTURE_TOOL : { name, description: `The ${name} tool.`, inputSchema: OBJECT }
      );
      return cursor ? { tools: all.slice(5) } : { tools: all.slice(0, 5), nextCursor: "rest" };
    },
    "tools/call": (params, request) => (tools[params.name] ?? tools.echo)(params.arguments ?? {}, request),
    "prompts/get": ({ name }) => ({ messages: [{ role: "user", content: { type: "text", text: name } }] }),
    "completion/complete": ({ argument }) => ({ completion: { values: [`${argument.value}!`] } }),
    "toy/custom": ({ value }) => ({ value }),
    ...era === "legacy"
      ? {
        "initialize"({ protocolVersion, capabilities }) {
          state.clientCapabilities = capabilities;
          return { protocolVersion, serverInfo: info, ...identity };
        },
        "ping": () => ({}),
        "logging/setLevel": ({ level }) => (state.level = level, {}),
        "resources/subscribe": ({ uri }) => (state.subscribed.push(uri), {}),
        "resources/unsubscribe": ({ uri }) => (state.subscribed = state.subscribed.filter((one) => one !== uri), {}),
      }
      : {
        "server/discover": () => ({
          supportedVersions: ["2026-07-28"],
          _meta: { [`${KEY}serverInfo`]: info },
          ...identity,
        }),
        "subscriptions/listen"({ notifications: filter }, { id, send, notify }) {
          listens.set(id, { filter, send });
          state.subscribed.push(...filter.resourceSubscriptions ?? []);
          const _meta = { [`${KEY}subscriptionId`]: id };
          notify("notifications/subscriptions/acknowledged", { notifications: filter, _meta });
          return new Promise(() => {});
        },
      },
  };

  return async function receive({ id, method, params = {}, result, error }, send, headers) {
    if (!method) return answers.get(id)?.(result ?? { error: error.message });
    if (method === "notifications/roots/list_changed") state.rootsChanged++;
    if (method === "notifications/cancelled") {
      const gone = listens.get(params.requestId)?.filter.resourceSubscriptions ?? [];
      state.subscribed = state.subscribed.filter((uri) => !gone.includes(uri));
      if (!listens.delete(params.requestId)) state.cancelled++;
    }
    if (id === undefined) return;
    const notify = (method, params) => send({ jsonrpc: "2.0", method, params });
    try {
      if (era === "modern" && params._meta?.[`${KEY}protocolVersion`] !== "2026-07-28") {
        throw { code: -32022, message: "Unsupported protocol version", data: { supported: ["2026-07-28"] } };
      }
      if (!methods[method] && onUnknown === "exit") Deno.exit(1);
      if (!methods[method] && onUnknown === "ignore") return;
      if (!methods[method]) throw { code: -32601, message: "Method not found" };
      const result = await methods[method](params, { id, params, send, notify, headers });
      send({ jsonrpc: "2.0", id, result: era === "modern" ? { resultType: "complete", ...result } : result });
    } catch (error) {
      send({ jsonrpc: "2.0", id, error });
    }
  };
}

/** The lines of a stream. */
export async function* linesOf(stream) {
  let rest = "";
  for await (const text of stream.pipeThrough(new TextDecoderStream())) {
    const lines = (rest + text).split("\n");
    rest = lines.pop();
    yield* lines;
  }
}

// As a program, it takes its options as JSON. It notes each start in `starts`, and says nothing until `gate` exists.
if (import.meta.main) {
  const options = JSON.parse(Deno.args[0] ?? "{}");
  if (options.starts) Deno.writeTextFileSync(options.starts, `${Deno.pid}\n`, { append: true });
  while (options.gate && !await Deno.stat(options.gate).catch(() => false)) await sleep(20);
  const send = (message) => console.log(JSON.stringify(message));
  const receive = createToy(options, send);
  console.log("A banner that is not JSON");
  for await (const line of linesOf(Deno.stdin.readable)) {
    // This one is answered as text, so that its numbers keep every digit.
    if (line.includes('"toy/raw"')) console.log(line.replace('"method":"toy/raw","params"', '"result"'));
    else receive(JSON.parse(line), send);
  }
}
