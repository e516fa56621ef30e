// The terminal is opened by name, because standard input may be a pipe that carries a secret.

import { Failure } from "../model/problem.ts";

const [INTERRUPT, END_OF_INPUT, ERASE_LINE] = ["\x03", "\x04", "\x15"];
const ERASE = ["\b", "\x7f"];

/** Asks for one line without showing it. Nothing if this process has no terminal to read from. */
export async function promptHidden(show: () => void): Promise<string | undefined> {
  const device = Deno.build.os === "windows" ? "CONIN$" : "/dev/tty";
  using terminal = await Deno.open(device, { read: true, write: true }).catch(() => undefined);
  const input = terminal ?? (Deno.stdin.isTerminal() ? Deno.stdin : undefined);
  if (!input) return undefined;
  input.setRaw(true);
  try {
    // Only now, or a quick answer would be echoed.
    show();
    return await readLine(input);
  } finally {
    input.setRaw(false);
  }
}

async function readLine(input: Pick<Deno.FsFile, "read">): Promise<string> {
  const [decoder, byte] = [new TextDecoder(), new Uint8Array(1)];
  const typed: string[] = [];
  while (true) {
    const key = await input.read(byte) ? decoder.decode(byte, { stream: true }) : END_OF_INPUT;
    if (key === "\r" || key === "\n") return typed.join("");
    if (key === INTERRUPT || key === END_OF_INPUT) throw new Failure({ code: "cancelled", message: "cancelled" });
    if (ERASE.includes(key)) typed.pop();
    else if (key === ERASE_LINE) typed.length = 0;
    else if (key) typed.push(key);
  }
}
