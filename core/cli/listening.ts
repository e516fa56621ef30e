// For the commands that keep running as a server.

import { type Invocation, usageError } from "./command.ts";

/** The value of --port. 0 lets the system choose. */
export function portOf({ command, flags: { port = "0" } }: Invocation): number {
  if (!/^\d+$/.test(port) || Number(port) > 65535) throw usageError(command, "--port must be a number up to 65535");
  return Number(port);
}

/** Aborts when the process is asked to end, which it then no longer does by itself. */
export function stopSignal(): AbortSignal {
  const stop = new AbortController();
  const signals: Deno.Signal[] = Deno.build.os === "windows" ? ["SIGINT", "SIGBREAK"] : ["SIGINT", "SIGTERM", "SIGHUP"];
  for (const signal of signals) Deno.addSignalListener(signal, () => stop.abort());
  return stop.signal;
}
