#!/usr/bin/env node
// The npm package's command. Node runs it, and it hands over to the Deno runtime that npm installed alongside.

import { spawn } from "node:child_process";
import { existsSync } from "node:fs";
import { createRequire } from "node:module";
import process from "node:process";
import { isatty } from "node:tty";
import { fileURLToPath } from "node:url";

const isWindows = process.platform === "win32";
const inPackage = (path) => fileURLToPath(new URL(`../../${path}`, import.meta.url));

function fail(message) {
  console.error(`agb: ${message}`);
  process.exit(2);
}

function findDeno() {
  const name = `@deno/${process.platform}-${process.arch}${process.platform === "linux" ? "-glibc" : ""}`;
  try {
    return createRequire(import.meta.url).resolve(`${name}/${isWindows ? "deno.exe" : "deno"}`);
  } catch {
    fail(
      `the runtime ${name} is not installed.\nInstall agentbridge again with its optional dependencies. ` +
        "They exist for macOS, Windows and Linux with glibc, on x64 and Arm.",
    );
  }
}

/** A release has only the bundle, and an install from git only the sources. Neither looks for a config of Deno's. */
function program() {
  return existsSync(inPackage("main.ts"))
    ? ["--config", inPackage("deno.json"), "--frozen", inPackage("main.ts")]
    : ["--no-config", inPackage("dist/agb.js")];
}

/** Where Node cannot replace itself with Deno, it stays and stands in for it. */
function supervise(deno, args, env) {
  const keys = isWindows ? ["SIGINT", "SIGBREAK"] : ["SIGINT", "SIGQUIT"];
  const signals = isWindows ? keys : [...keys, "SIGTERM", "SIGHUP", "SIGUSR1", "SIGUSR2"];
  // A terminal sends its keys' signals to the child too, and agents take a second Ctrl+C for "quit".
  const arrivesByItself = (signal) => keys.includes(signal) && (isWindows || isatty(0));
  for (const signal of signals) process.on(signal, () => arrivesByItself(signal) || child.kill(signal));
  const child = spawn(deno, args, { env, stdio: "inherit" });
  child.on("error", (error) => fail(`cannot start ${deno}: ${error.message}`));
  child.on("exit", (code, signal) => {
    process.exitCode = code ?? 2;
    if (!signal) return;
    process.removeAllListeners(signal);
    process.kill(process.pid, signal);
  });
}

const deno = findDeno();
const args = ["run", "--allow-all", "--quiet", ...program(), ...process.argv.slice(2)];
const env = { ...process.env, DENO_NO_UPDATE_CHECK: "1" };
if (process.execve && !isWindows) process.execve(deno, [deno, ...args], env);
else supervise(deno, args, env);
