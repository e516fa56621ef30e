// The server that the official scenarios expect, built on the SDK. It speaks both eras, as a program or over HTTP.

import * as sdk from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import { PIXEL } from "../bridge/support/toy.ts";
import { form, needing, text, TOOLS } from "./fixture_tools.ts";

const saying = (...contents) => ({ messages: contents.map((content) => ({ role: "user", content })) });
const PROMPTS = {
  test_simple_prompt: () => saying(text("This is a simple prompt for testing.")),
  test_prompt_with_arguments: ({ arg1, arg2 }) => saying(text(`Prompt with arguments: arg1='${arg1}', arg2='${arg2}'`)),
  test_prompt_with_embedded_resource: ({ resourceUri: uri }) =>
    saying({ type: "resource", resource: { uri, mimeType: "text/plain", text: "Embedded." } }, text("Process it.")),
  test_prompt_with_image: () => saying(PIXEL, text("Please analyze the image above.")),
  test_input_required_result_prompt: needing(
    { user_context: form("What context should the prompt use?", { context: { type: "string" } }) },
    (answers) => saying(text(JSON.stringify(answers))),
  ),
};
const RESOURCES = {
  "test://static-text": { mimeType: "text/plain", text: "This is the content of the static text resource." },
  "test://static-binary": { mimeType: PIXEL.mimeType, blob: PIXEL.data },
  "test://watched-resource": { mimeType: "text/plain", text: "Watched." },
};

function read(uri) {
  const id = /^test:\/\/template\/(.+)\/data$/.exec(uri)?.[1];
  const found = id ? { mimeType: "application/json", text: JSON.stringify({ id }) } : RESOURCES[uri];
  if (!found) throw new sdk.ResourceNotFoundError(uri);
  return { contents: [{ uri, ...found }] };
}

function createServer(announce) {
  const [changing, capable] = [{ listChanged: true }, {}];
  const resources = { subscribe: true };
  const capabilities = { tools: changing, prompts: changing, resources, logging: capable, completions: capable };
  const server = new sdk.Server({ name: "fixture", version: "1.0.0" }, { capabilities });
  announce ??= (list) => server.notification({ method: `notifications/${list}/list_changed` });
  const described = (things) => Object.keys(things).map((name) => ({ name, description: `For ${name}.` }));
  const find = (things, name) => {
    if (things[name]) return things[name];
    throw new sdk.ProtocolError(-32602, `There is no ${name}`);
  };
  const handlers = {
    "tools/list": () => ({ tools: described(TOOLS).map((tool) => ({ ...tool, inputSchema: { type: "object" } })) }),
    "tools/call": ({ name, arguments: args = {} }, request) => find(TOOLS, name)(args, request, announce),
    "prompts/list": () => ({ prompts: described(PROMPTS) }),
    "prompts/get": ({ name, arguments: args = {} }, request) => find(PROMPTS, name)(args, request),
    "resources/list": () => ({ resources: described(RESOURCES).map((one) => ({ ...one, uri: one.name })) }),
    "resources/templates/list": () => ({
      resourceTemplates: [{ name: "data", uriTemplate: "test://template/{id}/data" }],
    }),
    "resources/read": ({ uri }) => read(uri),
    "resources/subscribe": () => ({}),
    "resources/unsubscribe": () => ({}),
    "completion/complete": () => ({ completion: { values: ["paris", "park", "party"] } }),
  };
  for (const [method, handle] of Object.entries(handlers)) {
    server.setRequestHandler(method, ({ params = {} }, { mcpReq }) => handle(params, mcpReq));
  }
  return server;
}

/** Listens on loopback, and gives the address. */
export function serveFixture() {
  const modern = sdk.createMcpHandler(() => createServer((list) => modern.notify[`${list}Changed`]()));
  const sessions = new Map();
  async function legacy(request) {
    const known = sessions.get(request.headers.get("mcp-session-id"));
    if (known) return known.handleRequest(request);
    const transport = new sdk.WebStandardStreamableHTTPServerTransport({
      sessionIdGenerator: () => crypto.randomUUID(),
      onsessioninitialized: (id) => void sessions.set(id, transport),
    });
    await createServer().connect(transport);
    return transport.handleRequest(request);
  }
  const { addr } = Deno.serve(
    { hostname: "127.0.0.1", port: 0, onListen() {} },
    async (request) =>
      sdk.hostHeaderValidationResponse(request, sdk.localhostAllowedHostnames()) ??
        (await sdk.isLegacyRequest(request) ? legacy(request) : modern.fetch(request)),
  );
  return `http://127.0.0.1:${addr.port}/mcp`;
}

if (import.meta.main) serveStdio(() => createServer());
