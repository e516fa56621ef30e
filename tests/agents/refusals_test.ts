// Each refusal is needed: written the obvious way, the real agent drops the server or gives it something else.

import { assert, assertEquals, assertNotEquals } from "@std/assert";
import { stringify } from "@std/toml";
import { FROM_ALL, FROM_REMOTE } from "../../adapters/claude_withheld.ts";
import { BUILT_IN } from "../../adapters/mod.ts";
import { fromDialect } from "../../core/model/claude_dialect.ts";
import { mapValues } from "../../core/model/json.ts";
import { claude, codex, opencode, pi, PI_MCP_ADAPTER } from "./support/agents.ts";
import { assertDelivered, delivered } from "./support/expect.ts";
import { ORIGIN } from "./support/mock_mcp.ts";
import { createSandbox, stdioMock, writeInHome } from "./support/sandbox.ts";

const examplesOf = (names) => names.replaceAll("*", "0").trim().split(/\s+/);
const WITHHELD_FROM_ALL = examplesOf(FROM_ALL.join(" "));
const WITHHELD_FROM_REMOTE = [...examplesOf(FROM_ALL.join(" ") + FROM_REMOTE), "INPUT_NPM_TOKEN", "npm_token"];
/** Claude would act on a value of one of these, so they stay unset and have a default. */
const CLAUDES_OWN = /PROXY$|^CLAUDE_CODE_CLIENT|CUSTOM_HEADERS|IDENTITY_TOKEN/;

const VARIABLES = {
  ...Object.fromEntries(
    ["OTHER", ...WITHHELD_FROM_REMOTE.filter((name) => !CLAUDES_OWN.test(name))].map((name) => [name, "value"]),
  ),
  PROGRAM: Deno.execPath(),
};

// By server name: its fields in Claude's dialect, and what it would receive from an agent that could express them.
const CASES = {
  folder: [{ cwd: "/usr" }, { cwd: "/usr" }],
  tilde: [{ args: ["~/x"] }, { args: ["~/x"] }],
  braces: [{ args: ["{env:OTHER}"] }, { args: ["{env:OTHER}"] }],
  renamed: [{ env: { KEY: "${OTHER}" } }, { env: { KEY: "value" } }],
  argument: [{ args: ["${OTHER}"] }, { args: ["value"] }],
  fallback: [{ env: { KEY: "${UNSET:-x}" } }, { env: { KEY: "x" } }],
  program: [{ command: "${PROGRAM}" }, {}],
  address: [{ type: "http", url: ORIGIN + "/http/address?key=${OTHER}" }, { query: "?key=value" }],
  mixed: [{ type: "http", headers: { "x-key": "Key ${OTHER}" } }, { headers: { "x-key": "Key value" } }],
  legacy: [{ type: "sse" }, {}],
  ...Object.fromEntries(WITHHELD_FROM_REMOTE.map((name) => [
    name,
    [{ type: "http", headers: { "x-key": `\${${name}:-value}` } }, { headers: { "x-key": "value" } }],
  ])),
  ...Object.fromEntries(
    WITHHELD_FROM_ALL.map((name) => [`local_${name}`, [{ args: [`\${${name}}`] }, { args: ["value"] }]]),
  ),
};

const CLAUDE_NAMES = ["workspace", "computer-use", "claude-in-chrome", "Claude Preview", "Claude Browser"];
const piConfig = (entries) => ({ mcpServers: mapValues(entries, ({ type: _, ...entry }) => entry) });

const SETUPS = [
  {
    agent: claude,
    refused: ["folder", ...CLAUDE_NAMES, ...WITHHELD_FROM_REMOTE, ...WITHHELD_FROM_ALL.map((name) => `local_${name}`)],
    file: ".claude.json",
    config: (mcpServers) => ({ mcpServers }),
  },
  {
    agent: codex,
    refused: ["renamed", "argument", "program", "fallback", "address", "mixed", "legacy", "a b", "codex_apps"],
    file: ".codex/config.toml",
    config: (entries) =>
      stringify({
        mcp_servers: mapValues(
          entries,
          ({ type: _, headers, ...rest }) => ({ ...rest, ...(headers && { http_headers: headers }) }),
        ),
      }),
  },
  {
    agent: opencode,
    refused: ["fallback"],
    file: ".config/opencode/opencode.json",
    config: (entries) =>
      JSON.stringify({
        mcp: mapValues(
          entries,
          ({ command, args, env }) => ({ type: "local", command: [command, ...args], environment: env }),
        ),
      }).replaceAll("${", "{env:"),
  },
  {
    agent: pi,
    refused: ["tilde", "argument", "program", "fallback", "address", "legacy", "a.b"],
    file: ".pi/agent/mcp.json",
    config: piConfig,
  },
  {
    agent: { ...pi, name: "Pi with pi-mcp-adapter", connect: pi.prompt },
    settings: { packages: [PI_MCP_ADAPTER] },
    refused: ["braces", "program", "fallback"],
    file: ".pi/agent/mcp.json",
    config: piConfig,
  },
];

function dialectEntry(sandbox, name) {
  const [{ type = "stdio", args, ...fields } = {}] = CASES[name] ?? [];
  return type === "stdio"
    ? { type, ...stdioMock(sandbox, name, args), ...fields }
    : { type, url: `${ORIGIN}/${type}/${name}`, ...fields };
}

for (const { agent, settings, refused, file, config } of SETUPS) {
  Deno.test(`${agent.name} really cannot express what its adapter refuses`, async () => {
    using sandbox = createSandbox(VARIABLES);
    const adapter = BUILT_IN.find(({ target }) => target === agent.target);
    const entries = Object.fromEntries(["control", ...refused].map((name) => [name, dialectEntry(sandbox, name)]));
    writeInHome(sandbox, file, config(entries));
    if (settings) writeInHome(sandbox, ".pi/agent/settings.json", settings);

    const run = await agent.connect(sandbox);
    assertDelivered(run, "control");
    for (const name of refused) {
      const encoded = adapter.encode(fromDialect(entries[name]).server, { name, os: "linux", settings });
      assert("unsupported" in encoded, `The adapter accepts ${name}`);
      const wanted = CASES[name]?.[1] ?? {};
      if (WITHHELD_FROM_REMOTE.includes(name)) assertDelivered(run, name, { headers: { "x-key": "" } });
      assertNotEquals(delivered(run, name, wanted), wanted, `The agent can express ${name}`);
    }
  });
}

Deno.test("Pi starts only one of two servers whose names differ by - and _", async () => {
  using sandbox = createSandbox();
  const mcpServers = { "a-b": stdioMock(sandbox, "a-b"), "a_b": stdioMock(sandbox, "a_b") };
  writeInHome(sandbox, ".pi/agent/mcp.json", { mcpServers });
  assertEquals((await pi.connect(sandbox)).seen.length, 1);
});
