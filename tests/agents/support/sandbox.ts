// A scratch home in which agb and the real agents run with a cleared environment, the agents with no network.

import { assertEquals } from "@std/assert";
import { DELIMITER, dirname, fromFileUrl, join } from "@std/path";
import { installNode } from "../../../scripts/tools.ts";
import type { Sighting } from "./mock_mcp.ts";

export interface Sandbox extends Disposable {
  home: string;
  /** The folder in which every command starts. */
  project: string;
  /** Where the mocks record what they see. */
  log: string;
  /** The whole environment of every command. */
  env: Record<string, string>;
}

export interface RunOptions {
  env?: Record<string, string>;
  /** Sent on standard input, which stays open until the output matches `until`. */
  talk?: { input: string; until: RegExp };
}

export interface Run {
  code: number;
  /** Standard output, then standard error. */
  output: string;
  seen: Sighting[];
}

export interface Change {
  target: string;
  kind: string;
  name: string;
  status: string;
  reason?: string;
}

const nearby = (path: string): string => fromFileUrl(new URL(path, import.meta.url));
const decode = (bytes: Uint8Array): string => new TextDecoder().decode(bytes);

const RUN_SCRIPT = ["run", "-A", "--no-config"];
const PATH = [await installNode(), "/usr/sbin", "/usr/bin", "/sbin", "/bin"].join(DELIMITER);
// Deno's cache is under the home by default, and a scratch home would have it fetch agb's packages again.
const DENO_DIR: string =
  JSON.parse(decode(new Deno.Command(Deno.execPath(), { args: ["info", "--json"] }).outputSync().stdout)).denoDir;

/** Makes a sandbox whose commands also get `variables`. Declare it with `using`. */
export function createSandbox(variables: Record<string, string> = {}): Sandbox {
  const root = Deno.realPathSync(Deno.makeTempDirSync({ prefix: "agb-agents-" }));
  const [home, project, temp] = ["home", "project", "tmp"].map((name) => join(root, name));
  for (const folder of [home, project, temp]) Deno.mkdirSync(folder);
  return {
    home,
    project,
    log: join(root, "seen.jsonl"),
    env: { PATH, HOME: home, TMPDIR: temp, LANG: "C.UTF-8", NO_COLOR: "1", DENO_DIR, ...variables },
    [Symbol.dispose]: () => Deno.removeSync(root, { recursive: true }),
  };
}

/** Writes text, or anything else as JSON, at a path in the home. */
export function writeInHome({ home }: Sandbox, path: string, content: string | object): void {
  Deno.mkdirSync(dirname(join(home, path)), { recursive: true });
  Deno.writeTextFileSync(join(home, path), typeof content === "string" ? content : JSON.stringify(content, null, 2));
}

/** The command line of a mock stdio server. What it records leaves out all but `args`. */
export function stdioMock({ log }: Sandbox, tag: string, args: string[] = []): { command: string; args: string[] } {
  return { command: Deno.execPath(), args: [...RUN_SCRIPT, nearby("stdio_server.ts"), log, tag, ...args] };
}

/** Writes a manifest with this one profile, runs `agb sync`, which must succeed, and gives the plan's rows. */
export async function sync(sandbox: Sandbox, profile: object, accounts: object = {}): Promise<Change[]> {
  writeInHome(sandbox, ".config/agentbridge/config.json", { accounts, setup: { version: 1, profiles: { profile } } });
  const certificates = Deno.env.get("DENO_CERT");
  const { code, stdout, stderr } = await new Deno.Command(Deno.execPath(), {
    args: ["run", "-A", nearby("../../../main.ts"), "sync", "--json"],
    cwd: sandbox.project,
    clearEnv: true,
    env: { ...sandbox.env, ...(certificates && { DENO_CERT: certificates }) },
  }).output();
  assertEquals(code, 0, `agb sync failed:\n${decode(stdout)}${decode(stderr)}`);
  return JSON.parse(decode(stdout)).changes;
}

/** Runs a command where only the mocks can be reached, and gives what they saw. One at a time in each sandbox. */
export async function runOffline(sandbox: Sandbox, command: string[], { env, talk }: RunOptions = {}): Promise<Run> {
  Deno.writeTextFileSync(sandbox.log, "");
  const namespaces = Deno.uid() === 0 ? ["--net"] : ["--net", "--map-root-user"];
  const child = new Deno.Command("unshare", {
    args: [...namespaces, Deno.execPath(), ...RUN_SCRIPT, nearby("with_mocks.ts"), sandbox.log, ...command],
    cwd: sandbox.project,
    clearEnv: true,
    env: { ...sandbox.env, ...env },
    stdin: talk ? "piped" : "null",
    stdout: "piped",
    stderr: "piped",
  }).spawn();
  const [stdout, stderr, { code }] = await Promise.all([
    talk ? converse(child, talk.input, talk.until) : new Response(child.stdout).text(),
    new Response(child.stderr).text(),
    child.status,
  ]);
  const seen = Deno.readTextFileSync(sandbox.log).split("\n").filter(Boolean).map((line) => JSON.parse(line));
  return { code, output: stdout + stderr, seen };
}

async function converse(child: Deno.ChildProcess, input: string, until: RegExp): Promise<string> {
  const stdin = child.stdin.getWriter();
  await stdin.write(new TextEncoder().encode(input));
  let closing: Promise<void> | undefined;
  let output = "";
  for await (const chunk of child.stdout.pipeThrough(new TextDecoderStream())) {
    output += chunk;
    if (until.test(output)) closing ??= stdin.close();
  }
  await (closing ?? stdin.close());
  return output;
}
