// The real agents, pinned, and how to drive each without a login.

import { join } from "@std/path";
import { installTool, PLATFORM } from "../../../scripts/tools.ts";
import { ORIGIN } from "./mock_mcp.ts";
import { type Run, runOffline, type RunOptions, type Sandbox, writeInHome } from "./sandbox.ts";

export interface Agent {
  name: string;
  target: string;
  /** Runs its command line. */
  run(sandbox: Sandbox, args: string[], options?: RunOptions): Promise<Run>;
  /** Has it connect to all its MCP servers. */
  connect(sandbox: Sandbox): Promise<Run>;
  /** Has it send the mock model one request, which holds the skills, instructions and memory that it loaded. */
  prompt(sandbox: Sandbox): Promise<Run>;
}

// The main packages of Claude Code and OpenCode only pick one of these binaries, from an install script.
const CLAUDE_PACKAGE = `@anthropic-ai/claude-code-${PLATFORM}`;
const OPENCODE_PACKAGE = `opencode-${PLATFORM}`;

const [claudeTool, codexTool, opencodeTool, piTool, piAdapterTool, geminiTool, copilotTool] = await Promise.all([
  installTool(CLAUDE_PACKAGE, "2.1.358"),
  installTool("@openai/codex", "0.177.4"),
  installTool(OPENCODE_PACKAGE, "1.19.5"),
  installTool("@earendil-works/pi-coding-agent", "1.11.0"),
  installTool("pi-mcp-adapter", "2.36.0"),
  installTool("@google/gemini-cli", "0.72.0"),
  installTool("@github/copilot", "1.0.102"),
]);

/** The folder of the package that replaces Pi's own MCP client. */
export const PI_MCP_ADAPTER = join(piAdapterTool.modules, "pi-mcp-adapter");

/** For PATH, where `agb run` looks for the agents. */
export const AGENT_FOLDERS = [
  join(claudeTool.modules, CLAUDE_PACKAGE),
  codexTool.bin,
  join(opencodeTool.modules, OPENCODE_PACKAGE, "bin"),
  piTool.bin,
];

const MODEL_URL = `${ORIGIN}/v1`;

function runner(program: string, env: Record<string, string>): Agent["run"] {
  return (sandbox, args, options) =>
    runOffline(sandbox, [program, ...args], { ...options, env: { ...env, ...options?.env } });
}

/** Claude Code on its default account, or on the one in `folder` under the home. */
export function claudeAccount(target: string, folder?: string): Agent {
  const runClaude = runner(join(claudeTool.modules, CLAUDE_PACKAGE, "claude"), {
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
    ANTHROPIC_BASE_URL: ORIGIN,
  });
  const run: Agent["run"] = (sandbox, args, options) => {
    const env = { ...(folder && { CLAUDE_CONFIG_DIR: join(sandbox.home, folder) }), ...options?.env };
    return runClaude(sandbox, args, { ...options, env });
  };
  return {
    name: folder ? `Claude Code in ${folder}` : "Claude Code",
    target,
    run,
    // `mcp list` does not start stdio servers in a folder that is not trusted yet.
    connect: (sandbox) => run(sandbox, ["-p", "/context"]),
    prompt: (sandbox) => run(sandbox, ["-p", "hi"], { env: { ANTHROPIC_API_KEY: "mock" } }),
  };
}

export const claude = claudeAccount("cc");

export const codex: Agent = {
  name: "Codex",
  target: "cx",
  run: runner(join(codexTool.bin, "codex"), {}),
  // `mcp list` only parses the config.
  connect(sandbox) {
    const input = [
      { id: 1, method: "initialize", params: { clientInfo: { name: "agb-tests", version: "1" } } },
      { method: "initialized" },
      { id: 2, method: "mcpServerStatus/list", params: {} },
    ].map((message) => `${JSON.stringify(message)}\n`).join("");
    return codex.run(sandbox, ["app-server"], { talk: { input, until: /"id":2\b/ } });
  },
  prompt(sandbox) {
    const provider = `model_providers.mock={name="mock",base_url="${MODEL_URL}",wire_api="responses"}`;
    const settings = ["model=mock", "model_provider=mock", provider].flatMap((setting) => ["-c", setting]);
    return codex.run(sandbox, ["exec", "--skip-git-repo-check", ...settings, "hi"]);
  },
};

export const opencode: Agent = {
  name: "OpenCode",
  target: "oc",
  run: runner(join(opencodeTool.modules, OPENCODE_PACKAGE, "bin", "opencode"), {
    OPENCODE_DISABLE_MODELS_FETCH: "1",
    OPENCODE_DISABLE_AUTOUPDATE: "1",
    // It would otherwise find Claude's skills and instructions, and hide a sync that gave it none.
    OPENCODE_DISABLE_CLAUDE_CODE: "1",
  }),
  connect: (sandbox) => opencode.run(sandbox, ["mcp", "list"]),
  prompt(sandbox) {
    const options = { baseURL: MODEL_URL, apiKey: "mock" };
    const mock = { npm: "@ai-sdk/openai-compatible", options, models: { mock: {} } };
    const env = { OPENCODE_CONFIG_CONTENT: JSON.stringify({ model: "mock/mock", provider: { mock } }) };
    return opencode.run(sandbox, ["run", "hi"], { env });
  },
};

export const pi: Agent = {
  name: "Pi",
  target: "pi",
  run: runner(join(piTool.bin, "pi"), { PI_OFFLINE: "1" }),
  connect: (sandbox) => pi.run(sandbox, ["mcp", "list", "--json"]),
  prompt(sandbox) {
    const mock = { baseUrl: MODEL_URL, api: "openai-completions", apiKey: "mock", models: [{ id: "mock" }] };
    writeInHome(sandbox, ".pi/agent/models.json", { providers: { mock } });
    return pi.run(sandbox, ["-p", "--model", "mock/mock", "hi"]);
  },
};

export const gemini: Agent = {
  name: "Gemini CLI",
  target: "gemini",
  // In a folder that is not trusted, it starts none of the user's servers either.
  run: runner(join(geminiTool.bin, "gemini"), { GEMINI_CLI_TRUST_WORKSPACE: "true" }),
  connect: (sandbox) => gemini.run(sandbox, ["mcp", "list"]),
  prompt(sandbox) {
    // The project's settings, so that the file which agb wrote stays as it is.
    const settings = { security: { auth: { selectedType: "gemini-api-key" } } };
    writeInHome({ ...sandbox, home: sandbox.project }, ".gemini/settings.json", settings);
    const env = { GEMINI_API_KEY: "mock", GOOGLE_GEMINI_BASE_URL: MODEL_URL };
    return gemini.run(sandbox, ["-m", "gemini-2.5-flash", "-p", "hi"], { env });
  },
};

export const copilot: Agent = {
  name: "Copilot CLI",
  target: "copilot",
  run: runner(join(copilotTool.bin, "copilot"), {
    COPILOT_OFFLINE: "true",
    COPILOT_AUTO_UPDATE: "false",
    COPILOT_PROVIDER_BASE_URL: MODEL_URL,
    COPILOT_MODEL: "mock",
  }),
  // `mcp list` only parses the config.
  connect: (sandbox) => copilot.prompt(sandbox),
  prompt: (sandbox) => copilot.run(sandbox, ["-p", "hi"]),
};
