// Usage: client_driver.ts AGB_SCRIPT URL. Plays an agent and its user for one client scenario. All that the scenario's
// server sees comes from `agb serve --server` and `agb mcp auth`, apart from the browser's visit to the login page.

import { agentFor, homeWith, login, oauth, setSecret } from "../bridge/auth_support.ts";

const [script, url] = Deno.args;
const scenario = Deno.env.get("MCP_CONFORMANCE_SCENARIO");
const revision = Deno.env.get("MCP_CONFORMANCE_PROTOCOL_VERSION");
const context = JSON.parse(Deno.env.get("MCP_CONFORMANCE_CONTEXT") ?? "{}");

/** A user gives up on a server that keeps sending them back to the browser. */
let loginsLeft = 3;

function declaration() {
  if (!scenario.startsWith("auth/")) return { type: "http", url };
  if (scenario === "auth/basic-cimd") {
    return oauth(url, { clientId: "https://conformance-test.local/client-metadata.json" });
  }
  return oauth(url, context.client_id && { clientId: context.client_id, clientSecret: { secret: "client" } });
}

const options = {
  capabilities: { elicitation: { form: { applyDefaults: true } }, sampling: {}, roots: {} },
  ...revision >= "2026" && { versionNegotiation: { mode: { pin: revision } } },
};

function prepare(client) {
  client.setRequestHandler("roots/list", () => ({ roots: [] }));
  client.setRequestHandler("elicitation/create", ({ params }) => ({
    action: "accept",
    content: params.requestedSchema.properties.confirmed ? { confirmed: true } : {},
  }));
}

async function useEverything(client) {
  const { tools, resources, prompts } = client.getServerCapabilities();
  const listed = tools ? (await client.listTools()).tools : [];
  const calls = context.toolCalls ??
    listed.map(({ name }) => ({ name, arguments: name === "add_numbers" ? { a: 2, b: 3 } : {} }));
  // This scenario's server only lists.
  if (scenario === "json-schema-ref-no-deref") return;
  for (const result of await Promise.all(calls.map((call) => client.callTool(call)))) {
    if (result.isError) throw new Error(result.content[0].text);
  }
  for (const { uri } of resources ? (await client.listResources()).resources : []) await client.readResource({ uri });
  for (const { name } of prompts ? (await client.listPrompts()).prompts : []) await client.getPrompt({ name });
}

/** Does what agb's error says, then tries again. */
async function withLogins(action) {
  try {
    return await action();
  } catch (error) {
    if (!error.message.includes("Run: agb mcp auth s") || loginsLeft-- === 0) throw error;
    await login(home, "s");
    return withLogins(action);
  }
}

using home = homeWith({ s: declaration() });
if (context.client_secret) await setSecret(home, "s", "client", context.client_secret);
if (scenario.startsWith("auth/") && loginsLeft--) await login(home, "s");
await using agent = await withLogins(() => agentFor(home, ["--server", "s"], { options, prepare, script }));
await withLogins(() => useEverything(agent.client));
