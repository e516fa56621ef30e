/** Something that the user can put right. None of its fields may quote a config value: it could be a token. */
export interface Problem {
  code: string;
  /** A path, with `:line:column` or a key path when known. */
  where?: string;
  message: string;
  /** The next step, as a command where there is one. */
  remedy?: string;
}

/** An expected failure. Front ends print its problems instead of a stack trace. */
export class Failure extends Error {
  readonly problems: Problem[];

  constructor(problems: Problem | Problem[]) {
    const all = [problems].flat();
    super(all.map(describeProblem).join("\n"));
    this.problems = all;
  }
}

export function describeProblem({ where, message, remedy }: Problem): string {
  return `${where ? `${where}: ` : ""}${message}${remedy ? `\n${remedy}` : ""}`;
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** Something changed between the plan and its execution. The plan is made again. */
export class Stale extends Failure {
  constructor(path: string) {
    const remedy = "Try again once that program has finished.";
    super({ code: "keeps-changing", where: path, message: "another program keeps changing it", remedy });
  }
}

/** The result of `action`, or the `Failure` that it threw. */
export function attempt<T>(action: () => T): T | Failure {
  try {
    return action();
  } catch (error) {
    if (error instanceof Failure) return error;
    throw error;
  }
}
