// Starts `agb ui`, and a Chromium to look at it. The browser tests, the screenshot and the benchmark all use this.

import { createRequire } from "node:module";
import { existsSync } from "@std/fs";
import { DELIMITER, join } from "@std/path";
import { installTool } from "./tools.ts";

const PLAYWRIGHT_VERSION = "1.66.1";
const CHROMIUM_NAMES = ["chromium", "chromium-browser", "google-chrome"];

// Playwright stays out of deno.json, which would make every user of a clone download it. These are the parts in use.
export interface Page {
  goto(address: string): Promise<unknown>;
  waitForSelector(selector: string): Promise<unknown>;
  evaluate<T>(expression: string): Promise<T>;
  screenshot(options: { path: string; fullPage?: boolean }): Promise<unknown>;
  close(): Promise<void>;
}

export interface Browser extends AsyncDisposable {
  newPage(options: object): Promise<Page>;
}

export async function launchChromium(): Promise<Browser> {
  const folders = Deno.env.get("PATH")?.split(DELIMITER) ?? [];
  const executablePath = CHROMIUM_NAMES.flatMap((name) => folders.map((folder) => join(folder, name)))
    .find((path) => existsSync(path));
  if (!executablePath) throw new Error(`None of these is on PATH: ${CHROMIUM_NAMES.join(", ")}`);
  const { modules } = await installTool("playwright-core", PLAYWRIGHT_VERSION);
  const { chromium } = createRequire(import.meta.url)(join(modules, "playwright-core"));
  // No name resolves, so nothing can leave this machine.
  const args = ["--disable-gpu", "--disable-quic", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"];
  return await chromium.launch({ executablePath, args });
}

export interface RunningPage extends AsyncDisposable {
  address: string;
  /** Asks it to end, and gives its exit code. */
  stop(): Promise<number>;
}

/** Runs a command line that ends in `ui` and its flags, with only the variables in `env`. */
export async function startUi(
  [program, ...args]: readonly string[],
  options: { cwd: string; env: Record<string, string> },
): Promise<RunningPage> {
  const child = new Deno.Command(program, { ...options, args, clearEnv: true, stdin: "null", stdout: "piped" }).spawn();
  const { promise, resolve, reject } = Promise.withResolvers<string>();
  let printed = "";
  const drained = child.stdout.pipeThrough(new TextDecoderStream()).pipeTo(
    new WritableStream({ write: (text) => void ((printed += text).includes("\n") && resolve(printed.split("\n")[0])) }),
  ).then(() => reject(new Error("agb ui ended without printing an address")));
  let ending: Promise<number> | undefined;
  function stop(): Promise<number> {
    if (!ending) child.kill();
    return ending ??= drained.then(async () => (await child.status).code);
  }
  return { address: await promise, stop, [Symbol.asyncDispose]: async () => void await stop() };
}
