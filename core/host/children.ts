// Programs that must not outlive this process, nor leave behind anything that they started.

import { isAbsolute, join, resolve } from "@std/path";
import { Failure, messageOf } from "../model/problem.ts";
import { statOf } from "./files.ts";
import type { Environment } from "./environment.ts";
import { findCommand } from "./processes.ts";
import { delay, within } from "./timing.ts";

/** How long a program has to end once its input is closed, and again once it is signalled. */
const GRACE_MS = 500;

/** Reads lists of process groups, and ends those of the last list when its input closes, as a SIGKILL of ours does. */
const WATCHDOG = `while read -r line; do groups=$line; done
[ -n "$groups" ] || exit 0
for group in $groups; do kill -s TERM -- "-$group"; done
sleep 1
for group in $groups; do kill -s KILL -- "-$group"; done`;

const isWindows = Deno.build.os === "windows";
const groups = new Set<number>();
let watchdog: WritableStreamDefaultWriter<Uint8Array> | undefined;

/** A running program with all three streams piped. */
export interface Child {
  process: Deno.ChildProcess;
  write(bytes: Uint8Array): void;
  /** Ends it and its descendants: by closing its input, then by asking, then by force. */
  stop(): Promise<void>;
}

export interface Launch {
  command: string;
  args: string[];
  env: Record<string, string>;
  cwd: string;
}

/** Starts a program in a process group of its own. `env` is its whole environment. */
export function startChild(launch: Launch, os: Environment["os"]): Child {
  const process = spawn(launch, os);
  const input = process.stdin.getWriter();
  groups.add(process.pid);
  tellWatchdog();
  let stopping: Promise<void> | undefined;
  async function stop(): Promise<void> {
    // Windows can find a program's descendants only while it lives.
    if (isWindows) await endTree(process.pid);
    input.close().catch(() => {});
    await within(GRACE_MS, process.status);
    if (!isWindows) await endGroup(process.pid);
    groups.delete(process.pid);
    tellWatchdog();
  }
  // A failed write means that the program has ended, which its status tells.
  return { process, write: (bytes) => void input.write(bytes).catch(() => {}), stop: () => stopping ??= stop() };
}

function spawn({ command, args, env, cwd }: Launch, os: Environment["os"]): Deno.ChildProcess {
  const refusal = (message: string, remedy: string): Failure => new Failure({ code: "cannot-start", message, remedy });
  if (!statOf(cwd)?.isDirectory) throw refusal(`the folder ${cwd} does not exist`, 'Correct the server\'s "cwd".');
  const isPath = isAbsolute(command) || /[\\/]/.test(command);
  // By its full name, a batch file such as npx.cmd is run through cmd.exe, with its arguments quoted for that.
  const path = findCommand({ vars: env, os }, isPath ? resolve(cwd, command) : command);
  const remedy = 'Install it, or correct the server\'s "command".';
  if (!path) throw refusal(`"${command}" is not ${isPath ? "a program" : "on PATH"}`, remedy);
  const pipes = { stdin: "piped", stdout: "piped", stderr: "piped" } as const;
  try {
    return new Deno.Command(path, { args, env, cwd, clearEnv: true, detached: !isWindows, ...pipes }).spawn();
  } catch (error) {
    throw refusal(`"${command}" cannot be started: ${messageOf(error)}`, remedy);
  }
}

async function endGroup(group: number): Promise<void> {
  const deadline = Date.now() + GRACE_MS;
  if (!signalGroup(group, "SIGTERM")) return;
  while (signalGroup(group, 0) && Date.now() < deadline) await delay(10);
  signalGroup(group, "SIGKILL");
}

/** False if the group is empty. */
function signalGroup(group: number, signal: Deno.Signal | 0): boolean {
  try {
    Deno.kill(-group, signal);
    return true;
  } catch {
    return false;
  }
}

async function endTree(pid: number): Promise<void> {
  const taskkill = join(Deno.env.get("SystemRoot") ?? "C:\\Windows", "System32", "taskkill.exe");
  await new Deno.Command(taskkill, { args: ["/pid", String(pid), "/t", "/f"] }).output();
}

function tellWatchdog(): void {
  if (isWindows) return;
  try {
    watchdog ??= startWatchdog();
  } catch {
    // Without a shell there is no cover against SIGKILL, and every other way out still stops the children.
  }
  watchdog?.write(new TextEncoder().encode(`${[...groups].join(" ")}\n`)).catch(() => watchdog = undefined);
}

function startWatchdog(): WritableStreamDefaultWriter<Uint8Array> {
  const shell = new Deno.Command("/bin/sh", {
    args: ["-c", WATCHDOG],
    cwd: "/",
    clearEnv: true,
    detached: true,
    stdin: "piped",
    stdout: "null",
    stderr: "null",
  }).spawn();
  shell.unref();
  return shell.stdin.getWriter();
}
