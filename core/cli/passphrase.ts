// Asking for the passphrase of the credential store.

import { Failure } from "../model/problem.ts";
import { type AskPassphrase, openCredentialStore } from "../store/credentials.ts";
import type { Invocation } from "./command.ts";
import { printWarnings } from "./report.ts";

/** Asks on the terminal, twice for a new passphrase. Missing when nobody is to be asked. */
export function passphrasePrompt({ terminal, flags }: Invocation): AskPassphrase | undefined {
  const { askHidden } = terminal;
  if (!askHidden || flags.yes) return undefined;
  return async (isNew) => {
    if (!isNew) return await askHidden("Passphrase of the credential store:") ?? "";
    terminal.err("This drive cannot keep a file private, so the credentials will be encrypted.");
    const passphrase = await askHidden("New passphrase:") ?? "";
    if (!passphrase || await askHidden("Once more:") === passphrase) return passphrase;
    throw new Failure({ code: "usage", message: "the two passphrases differ, so nothing was stored" });
  };
}

/**
 * The passphrase to hand to an agent, if the store is encrypted and the user gives it. A wrong one is a `Failure`;
 * any other trouble is a warning, since it stops only the servers that need the store.
 */
export async function unlockForAgent(invocation: Invocation): Promise<string | undefined> {
  const ask = passphrasePrompt(invocation);
  let passphrase: string | undefined;
  try {
    await openCredentialStore(invocation.session.workspace, async (isNew) => passphrase = await ask?.(isNew) ?? "")
      .read();
    return passphrase;
  } catch (error) {
    if (!(error instanceof Failure) || ["wrong-passphrase", "cancelled"].includes(error.problems[0].code)) throw error;
    printWarnings(invocation, [`Servers with stored credentials will not work. ${error.message}`]);
  }
}
