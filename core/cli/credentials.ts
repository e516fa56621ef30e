// What `agb mcp secret` and `agb mcp auth` have in common.

import type { CredentialOptions, Done } from "../app/credentials.ts";
import { EXIT, type Invocation, usageError } from "./command.ts";
import { passphrasePrompt } from "./passphrase.ts";
import { printJson, printWarnings } from "./report.ts";
import { styleOf } from "./style.ts";

/** The options that the flags and the terminal give. */
export function optionsOf(invocation: Invocation): CredentialOptions {
  const { command, flags: { profile, target: [target, ...more] = [], "dry-run": dryRun } } = invocation;
  if (more.length > 0 || (target && !profile)) throw usageError(command, "--target goes once, with --profile");
  return { profile, target, dryRun, askPassphrase: passphrasePrompt(invocation) };
}

/** Prints how a change went, with `done` or, after a dry run, `planned`. Returns the exit code. */
export function reportDone(invocation: Invocation, { applied, warnings }: Done, done: string, planned: string): number {
  if (invocation.flags.json) printJson(invocation, { server: invocation.args[0], applied, warnings, errors: [] });
  else {
    printWarnings(invocation, warnings);
    invocation.terminal.out(styleOf(invocation).clean(applied ? done : `${planned} Nothing was written.`));
  }
  return EXIT.ok;
}
