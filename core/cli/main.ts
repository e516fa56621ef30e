import type { Session } from "../app/session.ts";
import { createEnvironment } from "../host/environment.ts";
import { describeProblem, Failure, messageOf } from "../model/problem.ts";
import { VERSION } from "../model/version.ts";
import { openWorkspace } from "../store/workspace.ts";
import { EXIT } from "./command.ts";
import { COMMANDS } from "./commands.ts";
import { ownWords, parseCommandLine, unknownCommand } from "./parse.ts";
import { printJson, printProblems } from "./report.ts";
import type { Terminal } from "./terminal.ts";

export interface Surroundings extends Omit<Session, "workspace"> {
  vars: Record<string, string>;
  cwd: string;
  terminal: Terminal;
}

/** Runs one command line, and returns its exit code. */
export async function runCli(
  argv: readonly string[],
  { vars, cwd, terminal, ...parts }: Surroundings,
): Promise<number> {
  const own = ownWords(argv);
  let session: Session | undefined;
  try {
    if (own.includes("--version") || own[0] === "-V") {
      terminal.out(`agb ${VERSION}`);
      return EXIT.ok;
    }
    const { command, args, rest, flags } = parseCommandLine(argv);
    if (!command || flags.help) {
      const group = COMMANDS.filter(({ name }) => args.every((word, index) => name.split(" ")[index] === word));
      if (group.length === 0) throw unknownCommand(args);
      const { helpFor, overview } = await import("./help.ts");
      const isAsked = flags.help || argv.length === 0;
      terminal[isAsked ? "out" : "err"](command ? helpFor(command) : overview(group));
      return isAsked ? EXIT.ok : EXIT.failed;
    }
    session = { workspace: openWorkspace(createEnvironment(vars, cwd, flags.home), flags.config), ...parts };
    return await (await command.load())({ command, args, rest, flags, session, terminal });
  } catch (error) {
    const detail = error instanceof Error && vars.AGB_DEBUG ? error.stack! : messageOf(error);
    const unexpected = {
      code: "unexpected",
      message: detail,
      remedy: "This is a fault in agb. AGB_DEBUG=1 shows where.",
    };
    const problems = error instanceof Failure ? error.problems : [unexpected];
    const nothingDone = { profile: null, applied: false, changes: [], warnings: [] };
    if (own.includes("--json")) printJson({ terminal }, { ...nothingDone, errors: problems.map(describeProblem) });
    else printProblems({ terminal, session }, problems);
    return EXIT.failed;
  }
}
