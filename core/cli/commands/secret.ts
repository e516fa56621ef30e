import { badSecret, deleteSecret, listSecrets, setSecret } from "../../app/secrets.ts";
import { readAtMost } from "../../host/streams.ts";
import { EXIT, type Invocation, usageError } from "../command.ts";
import { optionsOf, reportDone } from "../credentials.ts";
import { printJson } from "../report.ts";
import { styleOf, table } from "../style.ts";

/** Half of what Linux allows in one variable. */
const LONGEST_VALUE = 64 * 1024;

export async function set(invocation: Invocation): Promise<number> {
  const { args: [server, name], session } = invocation;
  const done = await setSecret(
    session,
    { server, name, readValue: () => readValue(invocation) },
    optionsOf(invocation),
  );
  return reportDone(invocation, done, `Stored "${name}" for "${server}".`, `Would store "${name}" for "${server}".`);
}

async function readValue(invocation: Invocation): Promise<string> {
  const { args: [, name], command, flags, terminal: { input, askHidden } } = invocation;
  if (input && !input.isTyped) return (await readPiped(input.open())).replace(/\r?\n$/, "");
  const typed = flags.yes ? undefined : await askHidden?.(styleOf(invocation).clean(`Value of ${name}:`));
  if (typed === undefined) throw usageError(command, "pipe the value to standard input");
  return typed;
}

async function readPiped(stream: ReadableStream<Uint8Array<ArrayBuffer>>): Promise<string> {
  const bytes = await readAtMost(stream, LONGEST_VALUE);
  if (!bytes) throw badSecret(`is over the limit of ${LONGEST_VALUE / 1024} kB`);
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch {
    throw badSecret("is not UTF-8");
  }
}

export async function list(invocation: Invocation): Promise<number> {
  const { args: [server], flags, session, terminal } = invocation;
  const secrets = await listSecrets(session, server, optionsOf(invocation));
  if (flags.json) printJson(invocation, { secrets });
  else {
    const rows = secrets.map(({ server, name, bound_to, in_use }) =>
      [server, name, bound_to.replace(/^command:.*/, "its command"), in_use ? "" : "not in use"]
        .map(styleOf(invocation).clean)
    );
    terminal.out(table(rows).join("\n") || "No secrets are stored. To store one: agb mcp secret set SERVER NAME");
  }
  return EXIT.ok;
}

export async function remove(invocation: Invocation): Promise<number> {
  const { args: [server, name], session } = invocation;
  const done = await deleteSecret(session, { server, name }, optionsOf(invocation));
  return reportDone(invocation, done, `Deleted "${name}" of "${server}".`, `Would delete "${name}" of "${server}".`);
}
