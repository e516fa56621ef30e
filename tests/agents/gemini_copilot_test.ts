// The real Gemini CLI and Copilot CLI load what their plugins wrote.

import { assert, assertEquals } from "@std/assert";
import { copilot, gemini } from "./support/agents.ts";
import { assertDelivered, assertPrompted, namesWith } from "./support/expect.ts";
import { ORIGIN } from "./support/mock_mcp.ts";
import { createSandbox, stdioMock, sync, writeInHome } from "./support/sandbox.ts";

const VARIABLES = { TOKEN: "token-value", OTHER: "other-value", word: "not-this", PROGRAM: Deno.execPath() };
const IN_HEADERS = ["pa$word", "$OTHER", "$$OTHER", "\\$OTHER", "$$", "a$", "\\$", "OTHER", "word", "%OTHER%", "!x"];
const AWKWARD = [...IN_HEADERS, "${env:OTHER}", "{env:OTHER}", "~/x", `"a" 'b' \\c`, "é 日本 🙂", "a\nb", ""];

const named = (prefix, values) => Object.fromEntries(values.map((value, index) => [prefix + index, value]));
const local = (sandbox, tag, { args, ...fields }) => ({
  transport: "stdio",
  ...stdioMock(sandbox, tag, args),
  ...fields,
});

/** For each server, what the manifest declares and what it should receive. */
function cases(sandbox) {
  const stdio = (tag, declared, received = declared) => ({ [tag]: [local(sandbox, tag, declared), received] });
  const remote = (transport, headers) => ({
    [transport]: [
      { transport, url: `${ORIGIN}/${transport}/${transport}?key=\${OTHER}`, bearerTokenEnv: "TOKEN", headers },
      { query: "?key=other-value", headers: { authorization: "Bearer token-value", ...headers } },
    ],
  });
  return {
    ...stdio("forwarded", { envVars: ["TOKEN"] }, { env: { TOKEN: "token-value" } }),
    ...stdio("awkward", { args: AWKWARD, env: named("V", AWKWARD) }),
    ...stdio("mixed", { args: ["$${OTHER}s"], env: { KEY: "$${OTHER}s" } }, {
      args: ["$other-values"],
      env: { KEY: "$other-values" },
    }),
    ...stdio("fallback", { env: { KEY: "${UNSET:-pa$word}" } }, { env: { KEY: "pa$word" } }),
    ...stdio("program", { command: "${PROGRAM}", cwd: "${HOME}" }, { cwd: sandbox.home }),
    ...stdio("python", { env: { PYTHONPATH: "/srv" } }),
    ...stdio("github", { envVars: ["GITHUB_TOKEN"] }, { env: { GITHUB_TOKEN: "github-value" } }),
    ...stdio("renamed", { env: { GITHUB_TOKEN: "${TOKEN}" } }, { env: { GITHUB_TOKEN: "token-value" } }),
    ...remote("http", named("x-", IN_HEADERS)),
    ...remote("sse", {}),
  };
}

const SETUPS = [
  { agent: gemini, homeEnv: "GEMINI_CLI_HOME", refused: "python" },
  { agent: copilot, homeEnv: "COPILOT_HOME", refused: "github" },
];

for (const { agent, homeEnv, refused } of SETUPS) {
  Deno.test(`${agent.name} gives every synced server what was declared`, async () => {
    using sandbox = createSandbox({ ...VARIABLES, GITHUB_TOKEN: "github-value" });
    const servers = Object.entries(cases(sandbox));
    const mcps = Object.fromEntries(servers.map(([tag, [declared]]) => [tag, declared]));
    assertEquals(namesWith(await sync(sandbox, { targets: [agent.target], mcps }), agent.target, "unsupported"), [
      refused,
    ]);
    const run = await agent.connect(sandbox);
    for (const [tag, [, received]] of servers) if (tag !== refused) assertDelivered(run, tag, received);
  });

  for (const account of [undefined, "work"]) {
    Deno.test(`${agent.name} loads a synced skill and instructions${account ? " on an account" : ""}`, async () => {
      using sandbox = createSandbox();
      const shared = ".config/agentbridge/shared";
      writeInHome(sandbox, `${shared}/AGENTS.md`, "Measure depths in fathoms.\n");
      writeInHome(
        sandbox,
        `${shared}/skills/tides/SKILL.md`,
        "---\nname: tides\ndescription: Reads tide tables\n---\n",
      );
      const accounts = { work: { agent: agent.target, home: "~/work" } };
      await sync(sandbox, { targets: [account ?? agent.target], shared: "shared" }, accounts);
      if (account) sandbox.env[homeEnv] = `${sandbox.home}/work`;
      const run = await agent.prompt(sandbox);
      assertPrompted(run, "Reads tide tables");
      assertPrompted(run, "depths in fathoms");
    });
  }
}

Deno.test("Copilot CLI is refused just the credentials and addresses that it hides", async () => {
  const names = [
    ...["OPENAI_BASE_URL", "AZURE_OPENAI_API_ENDPOINT", "AZURE_OPENAI_KEY_VAULT_URI", "GITHUB_VERIFICATION_TOKEN"],
    ...["GITHUB_COPILOT_INFERENCE_TOKEN", "GITHUB_COPILOT_GITHUB_TOKEN", "GITHUB_COPILOT_AGENT_GITHUB_TOKEN"],
    ...["COPILOT_PROVIDER_HEADERS", "GH_TOKEN", "NPM_TOKEN", "AZURE_CLIENT_SECRET"],
  ].sort();
  using sandbox = createSandbox(Object.fromEntries(names.map((name) => [name, `X-Name: ${name}`])));
  const mcps = Object.fromEntries(names.map((name) => [name, local(sandbox, name, { envVars: [name] })]));
  const refused = namesWith(await sync(sandbox, { targets: ["copilot"], mcps }), "copilot", "unsupported");

  const env = Object.fromEntries(names.map((name) => [`COPY_${name}`, `\${${name}}`]));
  writeInHome(sandbox, ".copilot/mcp-config.json", { mcpServers: { all: { ...stdioMock(sandbox, "all"), env } } });
  const { env: seen } = (await copilot.connect(sandbox)).seen.find(({ tag }) => tag === "all");
  assertEquals(refused, names.filter((name) => seen[`COPY_${name}`] !== sandbox.env[name]));
});

/** Syncs a server that forwards a token, lets the agent add one of its own, and gives the profile. */
async function addBesideOurs(sandbox, agent, args) {
  const ours = local(sandbox, "ours", { args: ["pa$word"], env: { MODE: "word" }, envVars: ["TOKEN"] });
  const profile = { targets: [agent.target], mcps: { ours } };
  await sync(sandbox, profile);
  const added = await agent.run(sandbox, ["mcp", "add", ...args]);
  assertEquals(added.code, 0, added.output);
  return profile;
}

Deno.test("the tools list that Copilot CLI adds to our entry is not an edit", async () => {
  using sandbox = createSandbox(VARIABLES);
  const profile = await addBesideOurs(sandbox, copilot, ["theirs", "--", "true"]);
  assertEquals(namesWith(await sync(sandbox, profile), "copilot", "unchanged"), ["ours"]);
  const { mcpServers } = JSON.parse(Deno.readTextFileSync(`${sandbox.home}/.copilot/mcp-config.json`));
  assertEquals([mcpServers.ours.tools, mcpServers.theirs.command], [["*"], "true"]);
});

Deno.test("a secret that Gemini CLI saves into our entry is a conflict that does not show it", async () => {
  using sandbox = createSandbox(VARIABLES);
  const profile = await addBesideOurs(sandbox, gemini, ["--scope", "user", "theirs", "true"]);
  const { message } = await sync(sandbox, profile).then(() => new Error("It synced"), (error) => error);
  assert(message.includes("agb resolve ours"), message);
  assert(!message.includes("token-value"), message);
});
