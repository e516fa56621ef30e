import { serve, type ServeOptions } from "../../app/serve.ts";
import { newToken } from "../../host/loopback.ts";
import { TOKEN_VARIABLE, valueOf } from "../../model/expansion.ts";
import { EXIT, type Invocation, usageError } from "../command.ts";
import { portOf, stopSignal } from "../listening.ts";

const SHORTEST_TOKEN = 16;

/** Serves until the client leaves or a signal comes. */
export async function run(invocation: Invocation): Promise<number> {
  const { command, flags, session } = invocation;
  const { profile, target: targets = [], server, workdir } = flags;
  if (targets.length > 1) throw usageError(command, "--target can be given only once here");
  if (targets.length > 0 && !profile && !server) throw usageError(command, "--target needs --profile");
  if (!flags.http && (flags.port ?? flags["no-token"])) throw usageError(command, "--port and --no-token need --http");
  const http = flags.http ? httpOptions(invocation) : undefined;

  await serve(session, { profile, target: targets[0], server, workdir, http, signal: stopSignal() });
  return EXIT.ok;
}

function httpOptions(invocation: Invocation): ServeOptions["http"] {
  const { command, flags, session, terminal } = invocation;
  const port = portOf(invocation);
  const given = flags["no-token"] ? undefined : valueOf(session.workspace.environment.vars, TOKEN_VARIABLE);
  if (given !== undefined && (given.length < SHORTEST_TOKEN || /[^!-~]/.test(given))) {
    throw usageError(command, `${TOKEN_VARIABLE} must have at least ${SHORTEST_TOKEN} ASCII characters and no spaces`);
  }
  const token = flags["no-token"] ? undefined : given ?? newToken();
  const access = !token
    ? "No token: every program on this machine can use the bridge."
    : given
    ? `The token is the value of ${TOKEN_VARIABLE}.`
    : `Authorization: Bearer ${token}`;
  return { port, token, onListening: (address) => terminal.out(`${address}\n${access}`) };
}
