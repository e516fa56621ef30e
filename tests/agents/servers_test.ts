// After a sync, each real agent gives each server exactly what was declared, or the plan says that it cannot.

import { assertEquals } from "@std/assert";
import { mapValues } from "../../core/model/json.ts";
import { claude, claudeAccount, codex, opencode, pi, PI_MCP_ADAPTER } from "./support/agents.ts";
import { assertDelivered, namesWith } from "./support/expect.ts";
import { ORIGIN } from "./support/mock_mcp.ts";
import { createSandbox, stdioMock, sync, writeInHome } from "./support/sandbox.ts";

const VARIABLES = { TOKEN: "token-value", OTHER: "other-value", PROGRAM: Deno.execPath() };
const AWKWARD = [
  "pa$word",
  "$$",
  "$OTHER",
  "!x",
  "!!x",
  "$!",
  "{file:x}",
  "%OTHER%",
  `"a" 'b' \\c`,
  "é 日本 🙂",
  "a\nb",
  "",
];
const HEADERS = { "x-dollar": "pa$word $$", "x-bang": "!x", "x-file": "{file:x}" };

/** For each server, what the manifest declares and what it should receive. */
function cases({ home }) {
  const literals = (args) => ({ args, env: Object.fromEntries(args.map((value, index) => [`V${index}`, value])) });
  const asDeclared = (fields) => [fields, fields];
  const bearer = { authorization: "Bearer token-value" };
  return {
    forwarded: [{ envVars: ["TOKEN"] }, { env: { TOKEN: "token-value" } }],
    awkward: asDeclared(literals(AWKWARD)),
    braces: asDeclared(literals(["{env:OTHER}", "{env:"])),
    tilde: asDeclared({ args: ["~/x"] }),
    folder: asDeclared({ cwd: home }),
    renamed: [{ env: { KEY: "!$${OTHER}s" } }, { env: { KEY: "!$other-values" } }],
    argument: [{ args: ["--key=${OTHER}"] }, { args: ["--key=other-value"] }],
    program: [{ command: "${PROGRAM}" }, {}],
    home: [{ args: ["${HOME}/x"] }, { args: [`${home}/x`] }],
    fallback: [{ env: { KEY: "${UNSET:-x}" } }, { env: { KEY: "x" } }],
    bearer: [{ transport: "http", bearerTokenEnv: "TOKEN" }, { headers: bearer }],
    headers: [
      { transport: "http", headers: { ...HEADERS, "x-key": "${OTHER}" } },
      { headers: { ...HEADERS, "x-key": "other-value" } },
    ],
    address: [{ transport: "http", url: ORIGIN + "/http/address?key=${OTHER}" }, { query: "?key=other-value" }],
    legacy: [{ transport: "sse", bearerTokenEnv: "TOKEN" }, { headers: bearer }],
  };
}

function declare(sandbox, tag, { transport = "stdio", args, ...fields }) {
  return transport === "stdio"
    ? { transport, ...stdioMock(sandbox, tag, args), ...fields }
    : { transport, url: `${ORIGIN}/${transport}/${tag}`, ...fields };
}

const SETUPS = [
  { agent: claude, unsupported: ["folder"] },
  {
    agent: claudeAccount("cc2", ".claude-work"),
    accounts: { cc2: { agent: "claude", home: "~/.claude-work" } },
    unsupported: ["folder"],
  },
  { agent: codex, unsupported: ["address", "argument", "fallback", "home", "legacy", "program", "renamed"] },
  { agent: opencode, unsupported: ["fallback"] },
  { agent: pi, unsupported: ["address", "argument", "fallback", "legacy", "program", "tilde"] },
  {
    // `pi mcp list` always uses Pi's own client.
    agent: { ...pi, name: "Pi with pi-mcp-adapter", connect: pi.prompt },
    files: { ".pi/agent/settings.json": { packages: [PI_MCP_ADAPTER] } },
    unsupported: ["braces", "fallback", "program"],
  },
];

for (const { agent, accounts, files = {}, unsupported } of SETUPS) {
  Deno.test(`${agent.name} gives every synced server what was declared`, async () => {
    using sandbox = createSandbox(VARIABLES);
    for (const [path, content] of Object.entries(files)) writeInHome(sandbox, path, content);
    const servers = cases(sandbox);
    const supported = Object.keys(servers).filter((tag) => !unsupported.includes(tag)).sort();
    const mcps = mapValues(servers, ([fields], tag) => declare(sandbox, tag, fields));
    const profile = { targets: [agent.target], mcps };

    assertEquals(namesWith(await sync(sandbox, profile, accounts), agent.target, "unsupported"), unsupported);
    const run = await agent.connect(sandbox);
    for (const tag of supported) assertDelivered(run, tag, servers[tag][1]);

    // Claude and OpenCode rewrite their config when they start.
    assertEquals(namesWith(await sync(sandbox, profile, accounts), agent.target, "unchanged"), supported);
  });
}
