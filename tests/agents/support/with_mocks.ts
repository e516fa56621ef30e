// Usage: with_mocks.ts LOG COMMAND [ARG…]. Runs in a new network namespace, where the mocks are all there is to reach.

import { serveMocks } from "./http_server.ts";

const TIME_LIMIT_MS = 90_000;
const [log, command, ...args] = Deno.args;

const loopback = await new Deno.Command("ip", { args: ["link", "set", "lo", "up"] }).spawn().status;
if (!loopback.success) throw new Error("Cannot bring up the loopback interface");
serveMocks(log);

const child = new Deno.Command(command, { args }).spawn();
setTimeout(() => {
  console.error(`${command} is still running after ${TIME_LIMIT_MS} ms`);
  child.kill("SIGKILL");
}, TIME_LIMIT_MS);
Deno.exit((await child.status).code);
