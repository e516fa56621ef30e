/** All that the command line reads from and writes to its user. Tests put their own in its place. */
export interface Terminal {
  out(text: string): void;
  err(text: string): void;
  hasColour: boolean;
  /** Asks a yes-or-no question. Missing when nobody is there to answer. */
  confirm?(question: string): boolean;
}

const encoder = new TextEncoder();

function writeLine(stream: { writeSync(bytes: Uint8Array): number }, text: string): void {
  const bytes = encoder.encode(`${text}\n`);
  try {
    for (let written = 0; written < bytes.length;) written += stream.writeSync(bytes.subarray(written));
  } catch (error) {
    // The reader has seen enough, as with `agb plan | head`.
    if (!(error instanceof Deno.errors.BrokenPipe)) throw error;
  }
}

export function processTerminal(): Terminal {
  const isShown = Deno.stdout.isTerminal();
  return {
    out: (text) => writeLine(Deno.stdout, text),
    err: (text) => writeLine(Deno.stderr, text),
    hasColour: isShown && !Deno.noColor,
    confirm: isShown && Deno.stdin.isTerminal() ? (question) => confirm(question) : undefined,
  };
}
