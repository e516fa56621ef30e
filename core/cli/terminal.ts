import { writeAll } from "../host/output.ts";

/** All that the command line reads from and writes to its user. Tests put their own in its place. */
export interface Terminal {
  out(text: string): void;
  err(text: string): void;
  hasColour: boolean;
  /** Asks a yes-or-no question. Missing when nobody is there to answer. */
  confirm?(question: string): boolean;
  /** Asks for a line that is not shown as it is typed. Missing, or answered with nothing, when nobody is there. */
  askHidden?(question: string): Promise<string | undefined>;
  /** Standard input. `isTyped` means that it is a terminal. */
  input?: { isTyped: boolean; open(): ReadableStream<Uint8Array<ArrayBuffer>> };
  /** Shows how far a long job is, on a line that the next call overwrites. */
  progress?(what: string, done: number, total: number | undefined): void;
}

const encoder = new TextEncoder();

function write(stream: { writeSync(bytes: Uint8Array): number }, text: string): void {
  try {
    writeAll(stream, encoder.encode(text));
  } catch (error) {
    // The reader has seen enough, as with `agb plan | head`.
    if (!(error instanceof Deno.errors.BrokenPipe)) throw error;
  }
}

const BAR_WIDTH = 24;

function progressLine(what: string, done: number, total: number | undefined): string {
  const bar = total ? `[${"#".repeat(BAR_WIDTH * Math.min(done / total, 1)).padEnd(BAR_WIDTH, "-")}] ` : "";
  return `${what} ${bar}${(done / 2 ** 20).toFixed(1)} MB`;
}

async function askHidden(question: string): Promise<string | undefined> {
  const { promptHidden } = await import("./hidden_prompt.ts");
  return promptHidden(() => write(Deno.stderr, `${question} `)).finally(() => write(Deno.stderr, "\n"));
}

export function processTerminal(): Terminal {
  const isShown = Deno.stdout.isTerminal();
  let shownProgress = "";
  function endProgress(): void {
    if (shownProgress && Deno.stderr.isTerminal()) write(Deno.stderr, "\n");
    shownProgress = "";
  }
  return {
    out: (text) => write(Deno.stdout, `${text}\n`),
    err(text) {
      endProgress();
      write(Deno.stderr, `${text}\n`);
    },
    hasColour: isShown && !Deno.noColor,
    confirm: isShown && Deno.stdin.isTerminal() ? (question) => confirm(question) : undefined,
    askHidden: Deno.stderr.isTerminal() ? askHidden : undefined,
    input: { isTyped: Deno.stdin.isTerminal(), open: () => Deno.stdin.readable },
    progress(what, done, total) {
      // A log gets one line instead of a moving bar.
      const line = Deno.stderr.isTerminal() ? `\r${progressLine(what, done, total)}` : `Downloading ${what}\n`;
      if (line !== shownProgress) write(Deno.stderr, shownProgress = line);
      if (done === total) endProgress();
    },
  };
}
