// agb's credential commands and `agb serve`, as a user, a browser and an agent meet them.

import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { assertEquals } from "@std/assert";
import { join } from "@std/path";
import { BUILT_IN } from "../../adapters/mod.ts";
import { runCli } from "../../core/cli/main.ts";
import { deriveKey, seal } from "../../core/store/credentials_cipher.ts";
import { Home, MANIFEST, ROOT } from "../support/home.ts";

export const STORE = ".config/agentbridge/credentials/store.json";
export const CANARY = "canary-7f3a9c1e";

export const homeWith = (mcpServers) => new Home({ [MANIFEST]: { version: 1, mcpServers } });
export const keyed = (url) => ({
  type: "http",
  url,
  headers: { "X-Key": { secret: "key" } },
  auth: { mode: "secret" },
});
export const oauth = (url, auth = {}) => ({ type: "http", url, auth: { mode: "oauth", ...auth } });

/** Runs a command with `input` piped in, or on a terminal where `answers` are typed at its hidden prompts. */
export async function agbWith(home, args, { input, answers, onText } = {}) {
  let text = "";
  const asked = [];
  const show = (line) => {
    text += `${line}\n`;
    onText?.(line);
  };
  const terminal = {
    out: show,
    err: show,
    input: { isTyped: input === undefined, open: () => new Response(input).body ?? new ReadableStream() },
    askHidden: answers && ((question) => Promise.resolve(answers[asked.push(question) - 1])),
  };
  const program = { executable: Deno.execPath(), script: join(ROOT, "main.ts") };
  const vars = { HOME: home.dir, AGB_DEBUG: "1", ...home.vars };
  const code = await runCli(args, { vars, cwd: home.dir, terminal, adapters: BUILT_IN, shipped: {}, program });
  return { code, text, asked };
}

export async function setSecret(home, server, name, input, ...flags) {
  const result = await agbWith(home, ["mcp", "secret", "set", server, name, "--stdin", ...flags], { input });
  assertEquals(result.code, 0, result.text);
  return result;
}

/** Runs `agb mcp auth --no-open`. `browse` is given the printed address, and a function that pastes a line. */
export async function tryLogin(home, server, browse = (url) => fetch(url).then((response) => response.text())) {
  let keyboard, browsing;
  const input = new ReadableStream({ start: (controller) => void (keyboard = controller) });
  const paste = (line) => keyboard.enqueue(new TextEncoder().encode(`${line}\n`));
  const failure = Promise.withResolvers();
  const onText = (text) => {
    const url = /^http\S+$/m.exec(text)?.[0];
    if (url) browsing = browse(new URL(url), paste).catch(failure.reject);
  };
  const login = agbWith(home, ["mcp", "auth", server, "--no-open"], { input, onText });
  const result = await Promise.race([login, failure.promise]);
  await browsing;
  return result;
}

export async function login(home, server, browse) {
  const result = await tryLogin(home, server, browse);
  assertEquals(result.code, 0, result.text);
  return result;
}

/** Makes the store what it would be if it had been copied from a FAT drive. */
export async function encrypt(home, passphrase) {
  const key = await deriveKey(passphrase, { iterations: 1000, salt: "c2FsdA==" });
  home.write(STORE, { version: 1, encrypted: await seal(key, home.read(STORE)) });
}

export const statusOf = (home, server) => home.run("mcp", "auth", server, "--status");

/** An agent connected to `agb serve`. Declare it with `await using`. `log()` is the bridge's standard error. */
export async function agentFor(home, args, { options, prepare, script } = {}) {
  const program = script ? ["--no-config", script] : ["--config", join(ROOT, "deno.json"), join(ROOT, "main.ts")];
  const transport = new StdioClientTransport({
    command: Deno.execPath(),
    args: ["run", "-A", "--cached-only", ...program, "serve", ...args],
    env: home.childEnv(),
    cwd: home.dir,
    stderr: "pipe",
  });
  let log = "";
  transport.stderr.on("data", (chunk) => log += chunk);
  const client = new Client({ name: "agent", version: "1" }, options);
  prepare?.(client);
  await client.connect(transport).catch(async (error) => {
    await client.close();
    throw error;
  });
  return {
    client,
    log: () => log,
    /** The text of a tool's result or of its error. */
    call: (name, args = {}) =>
      client.callTool({ name, arguments: args }).then(({ content }) => content[0].text, ({ message }) => message),
    [Symbol.asyncDispose]: () => client.close(),
  };
}
