// Starting the real agents through `agb run`, which finds them on PATH.

import { assertEquals } from "@std/assert";
import { DELIMITER, fromFileUrl, join } from "@std/path";
import { AGENT_FOLDERS } from "./agents.ts";
import { ORIGIN } from "./mock_mcp.ts";
import { createSandbox, type Run, runOffline, type RunOptions, type Sandbox } from "./sandbox.ts";

const nearby = (path: string): string => fromFileUrl(new URL(path, import.meta.url));

const OFFLINE = {
  ANTHROPIC_API_KEY: "mock",
  ANTHROPIC_BASE_URL: ORIGIN,
  CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
  OPENCODE_DISABLE_AUTOUPDATE: "1",
  OPENCODE_DISABLE_MODELS_FETCH: "1",
  PI_OFFLINE: "1",
};

/** The command line that runs agb from this checkout. */
export const AGB: string[] = [Deno.execPath(), "run", "-A", "--cached-only", nearby("../../../main.ts")];

/** Goes before a command, to give it a model that saves `fact.md` in the memory folder that the agent names. */
export const WITH_SAVING_MODEL: string[] = [Deno.execPath(), "run", "-A", "--no-config", nearby("saving_model.ts")];

export function sandboxWithAgents(): Sandbox {
  const sandbox = createSandbox(OFFLINE);
  sandbox.env.PATH = [...AGENT_FOLDERS, sandbox.env.PATH].join(DELIMITER);
  return sandbox;
}

export async function mustRunOffline(sandbox: Sandbox, command: string[], options?: RunOptions): Promise<Run> {
  const run = await runOffline(sandbox, command, options);
  assertEquals(run.code, 0, `${command.join(" ")}\n${run.output}`);
  return run;
}

/** Claude's memory folder for a project, inside an account's home. */
export function memoryOf(project: string): string {
  return join("projects", project.replace(/[^A-Za-z0-9]/g, "-"), "memory");
}
