import { serve, type ServeOptions } from "../../app/serve.ts";
import { TOKEN_VARIABLE, valueOf } from "../../model/expansion.ts";
import { EXIT, type Invocation, usageError } from "../command.ts";

const SHORTEST_TOKEN = 16;

/** Serves until the client leaves or a signal comes, and then ends the process. */
export async function run(invocation: Invocation): Promise<number> {
  const { command, flags, session } = invocation;
  const { profile, target: targets = [], server, workdir } = flags;
  if (targets.length > 1) throw usageError(command, "--target can be given only once here");
  if (targets.length > 0 && !profile && !server) throw usageError(command, "--target needs --profile");
  if (!flags.http && (flags.port ?? flags["no-token"])) throw usageError(command, "--port and --no-token need --http");
  const http = flags.http ? httpOptions(invocation) : undefined;

  const stop = new AbortController();
  const signals: Deno.Signal[] = Deno.build.os === "windows" ? ["SIGINT", "SIGBREAK"] : ["SIGINT", "SIGTERM", "SIGHUP"];
  for (const signal of signals) Deno.addSignalListener(signal, () => stop.abort());
  await serve(session, { profile, target: targets[0], server, workdir, http, signal: stop.signal });
  // A read of standard input cannot be cancelled, and would keep the process alive after a signal.
  Deno.exit(EXIT.ok);
}

function httpOptions({ command, flags, session, terminal }: Invocation): ServeOptions["http"] {
  const { port = "0" } = flags;
  if (!/^\d+$/.test(port) || Number(port) > 65535) throw usageError(command, "--port must be a number up to 65535");
  const given = flags["no-token"] ? undefined : valueOf(session.workspace.environment.vars, TOKEN_VARIABLE);
  if (given !== undefined && (given.length < SHORTEST_TOKEN || /[^!-~]/.test(given))) {
    throw usageError(command, `${TOKEN_VARIABLE} must have at least ${SHORTEST_TOKEN} ASCII characters and no spaces`);
  }
  const token = flags["no-token"] ? undefined : given ?? crypto.getRandomValues(new Uint8Array(24)).toHex();
  const access = !token
    ? "No token: every program on this machine can use the bridge."
    : given
    ? `The token is the value of ${TOKEN_VARIABLE}.`
    : `Authorization: Bearer ${token}`;
  return { port: Number(port), token, onListening: (address) => terminal.out(`${address}\n${access}`) };
}
