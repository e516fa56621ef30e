// The real agents reach servers and skills through `agb serve`, with nothing of agb on their PATH.

import { assert, assertEquals, assertMatch, assertStringIncludes } from "@std/assert";
import { claude, codex, opencode, pi } from "./support/agents.ts";
import { assertDelivered, assertPrompted, namesWith } from "./support/expect.ts";
import { ORIGIN } from "./support/mock_mcp.ts";
import { createSandbox, stdioMock, sync, writeInHome } from "./support/sandbox.ts";
import { AGB, mustRunOffline } from "./support/through_agb.ts";

const MANIFEST = ".config/agentbridge/config.json";
const CANARY = "canary-5f0c7e1d9b";
/** With `-p`, Claude Code would otherwise go ahead without a server that is slow to start. */
const PATIENT_CLAUDE = { MCP_CONNECTION_NONBLOCKING: "0", MCP_CONNECT_TIMEOUT_MS: "30000" };

/** Each agent with the quickest run that shows the tools which it was given. */
const LISTINGS = [[claude, claude.prompt], [codex, codex.connect], [opencode, opencode.prompt], [pi, pi.connect]];

for (const [agent, listTools] of LISTINGS) {
  Deno.test(`${agent.name} lists the gateway's fixed tools, skills and upstream tools`, async () => {
    using sandbox = createSandbox(PATIENT_CLAUDE);
    const [command, ...args] = [...AGB, "serve"];
    const gateway = { transport: "stdio", command, args, env: { DENO_DIR: sandbox.env.DENO_DIR } };
    await sync(sandbox, { targets: [agent.target], mcps: { agb: gateway } });
    writeInHome(sandbox, MANIFEST, { version: 1, mcpServers: { mock: stdioMock(sandbox, "behind") } });
    writeInHome(sandbox, ".config/agentbridge/skills/debugging/SKILL.md", "# Debugging\n\nReproduce it first.\n");

    const run = await listTools(sandbox);
    assertDelivered(run, "behind");
    for (const tool of ["call_agent_mcp_tool", "activate_skill__debugging", "agent_mcp__mock__hello"]) {
      if (listTools === agent.prompt) assertPrompted(run, `agb_${agent === claude ? "_" : ""}${tool}`);
      else assertStringIncludes(run.output, tool);
    }
  });
}

for (const agent of [codex, pi]) {
  Deno.test(`${agent.name} reaches an SSE server by the route, and a stored secret stays in the store`, async () => {
    using sandbox = createSandbox({ TOKEN: "token-value" });
    const mcps = {
      legacy: { transport: "sse", url: `${ORIGIN}/sse/legacy`, bearerTokenEnv: "TOKEN", route: "bridge" },
      remote: { transport: "http", url: `${ORIGIN}/http/remote`, headers: { "X-Key": { secret: "key" } } },
      local: { transport: "stdio", ...stdioMock(sandbox, "local"), env: { KEY: { secret: "key" } } },
    };
    const profile = { targets: [agent.target], mcps };
    writeInHome(sandbox, MANIFEST, { setup: { version: 1, profiles: { profile } } });
    const shown = [];
    for (const server of ["remote", "local"]) {
      const command = [...AGB, "mcp", "secret", "set", server, "key", "--stdin"];
      shown.push(await mustRunOffline(sandbox, ["sh", "-c", 'echo "$0" | "$@"', CANARY, ...command]));
    }
    shown.push(await mustRunOffline(sandbox, [...AGB, "plan", "--json"]));
    const changes = await sync(sandbox, profile);
    assertEquals(namesWith(changes, agent.target, "unsupported"), []);

    const run = await agent.connect(sandbox);
    assertDelivered(run, "legacy", { headers: { authorization: "Bearer token-value" } });
    assertDelivered(run, "remote", { headers: { "x-key": CANARY } });
    assertDelivered(run, "local", { env: { KEY: CANARY } });
    assertMatch(run.output, /("hello"[^]*){3}/);

    for (const text of [JSON.stringify(changes), ...[...shown, run].map(({ output }) => output)]) {
      assert(!text.includes(CANARY), text);
    }
    const holders = await mustRunOffline(sandbox, ["grep", "-rl", CANARY, sandbox.home, sandbox.env.TMPDIR]);
    assertMatch(holders.output, /^[^\n]*\/\.config\/agentbridge\/credentials[^\n]*\n$/);
  });
}
