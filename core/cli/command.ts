import type { Session } from "../app/session.ts";
import { Failure } from "../model/problem.ts";
import type { FlagName, Flags } from "./flags.ts";
import type { Terminal } from "./terminal.ts";

/** Parsing, help and completion all come from these definitions. */
export interface Command {
  /** One or more words. */
  name: string;
  /** Its arguments: `NAME` is required, `[NAME]` optional, `…` repeats, and `--` admits a command line. */
  takes?: string;
  summary: string;
  flags: readonly FlagName[];
  /** It takes `--profile` and `--project` together. */
  checksBoth?: true;
  example: string;
  /** Its code is loaded only when it runs. */
  load(): Promise<Handler>;
}

export interface Invocation {
  command: Command;
  args: string[];
  /** What followed `--`. */
  rest: string[];
  flags: Flags;
  session: Session;
  terminal: Terminal;
}

/** Returns the exit code. */
export type Handler = (invocation: Invocation) => number | Promise<number>;

export const EXIT = { ok: 0, pending: 1, failed: 2 } as const;

export function usageError(command: Command, message: string): Failure {
  return new Failure({
    code: "usage",
    message,
    remedy: `Example: ${command.example}\nMore: agb ${command.name} --help`,
  });
}
